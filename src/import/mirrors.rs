//! Tells the extra copies that a project asks for from items in their own right.

use super::item::Item;
use crate::table::Route;

/// Whether sync would write `copy` as an extra file of `original`.
fn is_mirror(copy: &Item, original: &Item) -> bool {
    let (host, kind) = (original.reader.host, original.reader.kind);
    let is_on = |route: &Route| {
        route.when.as_ref().is_some_and(|when| {
            when.holds(|name| (name == "outputs").then_some(&host.outputs)).unwrap_or(false)
        })
    };
    let leads_there = |route: &Route| {
        let path =
            route.shape.path().fill(|slot| host.output(slot).or_else(|| original.bound.get(slot).cloned()));
        path.is_ok_and(|path| path == copy.path.as_str())
    };
    copy.reader.kind != kind
        && copy.reader.host.id == host.id
        && host
            .table
            .routes
            .values()
            .any(|route| route.extra && route.kind == Some(kind) && leads_there(route) && is_on(route))
        && copy.body.contains(original.body.trim())
}

/// A mirror is taken over with the item that it mirrors.
pub fn without_mirrors(mut items: Vec<Item<'_>>) -> Vec<Item<'_>> {
    for at in (0..items.len()).rev() {
        if let Some(original) = items.iter().position(|original| is_mirror(&items[at], original)) {
            let mut claims = std::mem::take(&mut items[at].claims);
            items[original].claims.append(&mut claims);
            items.remove(at);
        }
    }
    items
}
