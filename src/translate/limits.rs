//! Holds rendered files against the limits of their hosts.

use indexmap::IndexMap;

use super::route::Piece;
use crate::finding::{Code, Finding};
use crate::table::{HostId, Limit, Unit};

/// What one file adds to one limit.
pub struct Usage<'a> {
    piece: &'a Piece<'a>,
    name: &'a str,
    limit: &'a Limit,
    amount: usize,
}

/// Tokens are an estimate: four ASCII characters, or one of any other script.
fn measure(text: &str, unit: Unit) -> usize {
    match unit {
        Unit::Bytes => text.len(),
        Unit::Characters => text.chars().count(),
        Unit::Tokens => text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum::<usize>().div_ceil(4),
    }
}

/// `pieces` are all that make up one file, whose text is `text`.
pub fn usage<'a>(pieces: &'a [Piece<'a>], text: &str) -> Vec<Usage<'a>> {
    let mut usages: Vec<Usage> = Vec::new();
    for piece in pieces {
        for name in piece.route.limits.iter().chain(piece.case.into_iter().flat_map(|case| &case.limits)) {
            let is_counted =
                usages.iter().any(|usage| usage.name == name && usage.piece.host.id == piece.host.id);
            if let Some(limit) = piece.host.table.limits.get(name).filter(|_| !is_counted) {
                usages.push(Usage { piece, name, limit, amount: measure(text, limit.unit) });
            }
        }
    }
    usages
}

pub fn check(usages: &[Usage]) -> Vec<Finding> {
    let mut pools: IndexMap<(&HostId, &str, Option<usize>), Vec<&Usage>> = IndexMap::new();
    for (index, usage) in usages.iter().enumerate() {
        pools
            .entry((&usage.piece.host.id, usage.name, (!usage.limit.shared).then_some(index)))
            .or_default()
            .push(usage);
    }
    let over = |pool: &Vec<&Usage>| {
        let Usage { piece, name, limit, .. } = pool.iter().max_by_key(|usage| usage.amount)?;
        let total: usize = pool.iter().map(|usage| usage.amount).sum();
        let (host, unit, most) = (&piece.host.id, limit.unit, grouped(limit.most));
        let message = match limit.shared {
            true => format!(
                "{host}'s {name} files come to about {} {unit}, over their budget of {most}",
                grouped(total)
            ),
            false => format!("`{}` has {} {unit}, over {host}'s limit of {most}", piece.path, grouped(total)),
        };
        let finding =
            Finding::warning(Code::OverLimit, message).field(*name).effect(&limit.effect).help(&limit.help);
        (total > limit.most).then(|| piece.own(finding))
    };
    pools.values().filter_map(over).collect()
}

fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
