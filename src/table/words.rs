//! Word lists: portable words on the left, native ones on the right.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::pattern::Pattern;

#[derive(Debug, Deserialize)]
pub struct Words(IndexMap<Pattern, Native>);

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Native {
    One(Pattern),
    Many(Vec<Pattern>),
}

impl Native {
    fn forms(&self) -> &[Pattern] {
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
}
