//! Tells the extra copies that a project asks for from items in their own right.

use super::item::Item;
use crate::table::Route;

/// The paths of the extra files that the config switches on for an item.
fn mirror_paths(item: &Item) -> Vec<String> {
    let outputs = |name: &str| (name == "outputs").then_some(&item.reader.host.outputs);
    let is_on = |route: &Route| route.when.as_ref().is_some_and(|when| when.holds(outputs).unwrap_or(false));
    item.extra_files().into_iter().filter(|(route, _)| is_on(route)).map(|(_, path)| path).collect()
}

/// A mirror is taken over with the item that it mirrors.
pub fn without_mirrors(items: Vec<Item<'_>>) -> Vec<Item<'_>> {
    let mut items: Vec<_> = items.into_iter().map(|item| (mirror_paths(&item), item)).collect();
    for at in (0..items.len()).rev() {
        let copy = &items[at].1;
        let original = items.iter().position(|(paths, original)| {
            paths.iter().any(|path| path == copy.path.as_str())
                && copy.reader.kind != original.reader.kind
                && copy.reader.host.id == original.reader.host.id
                && copy.body.contains(original.body.trim())
        });
        if let Some(original) = original {
            let mut claims = std::mem::take(&mut items[at].1.claims);
            items[original].1.claims.append(&mut claims);
            items.remove(at);
        }
    }
    items.into_iter().map(|(_, item)| item).collect()
}
