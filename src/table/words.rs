//! Word lists: portable words on the left, native ones on the right.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::pattern::Pattern;

#[derive(Debug, Deserialize)]
pub struct Words(IndexMap<Pattern, Patterns>);

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Patterns {
    One(Pattern),
    Many(Vec<Pattern>),
}

impl Patterns {
    pub fn forms(&self) -> &[Pattern] {
        match self {
            Self::One(form) => std::slice::from_ref(form),
            Self::Many(forms) => forms,
        }
    }
}

impl Words {
    /// By the first entry that fits.
    pub fn native(&self, word: &str) -> Option<Vec<String>> {
        self.0.iter().find_map(|(portable, native)| {
            let bound = portable.bind_any(word)?;
            Some(native.forms().iter().map(|form| form.fill_known(|name| bound.get(name).cloned())).collect())
        })
    }

    /// Each portable word that gives this native one. Only the entries with the fewest placeholders count.
    pub fn portable(&self, word: &str) -> Vec<String> {
        let fitting = self.0.iter().filter_map(|(portable, native)| {
            let bound = native.forms().iter().find_map(|form| form.bind_any(word))?;
            Some((bound.len(), portable.fill(|name| bound.get(name).cloned()).ok()?))
        });
        let fitting: Vec<(usize, String)> = fitting.collect();
        let fewest = fitting.iter().map(|(slots, _)| *slots).min();
        fitting
            .into_iter()
            .filter(|(slots, _)| Some(*slots) == fewest)
            .map(|(_, portable)| portable)
            .collect()
    }
}
