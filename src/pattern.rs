//! Text with `<placeholders>`, which can be filled in and read back.

use std::fmt;

use indexmap::IndexMap;
use serde::Deserialize;

pub type Bindings = IndexMap<String, String>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub struct Pattern(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Text(String),
    Slot(String),
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
        };
        let mut pieces = text.split('<');
        let mut literal = pieces.next().unwrap_or_default().to_owned();
        let mut parts = Vec::new();
        for piece in pieces {
            match piece.split_once('>').filter(|(name, _)| is_name(name)) {
                Some((name, rest)) => {
                    parts.extend([Part::Text(literal), Part::Slot(name.to_owned())]);
                    literal = rest.to_owned();
                }
                None => literal.extend(["<", piece]),
            }
        }
        parts.push(Part::Text(literal));
        parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
        Self(parts)
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    /// Fails with the name of the first placeholder that has no value.
    pub fn fill(&self, mut value_of: impl FnMut(&str) -> Option<String>) -> Result<String, &str> {
        self.0.iter().try_fold(String::new(), |filled, part| match part {
            Part::Text(text) => Ok(filled + text),
            Part::Slot(name) => value_of(name).map(|value| filled + &value).ok_or(name.as_str()),
        })
    }

    /// Fills what it can, and leaves the other placeholders as they are written.
    pub fn fill_known(&self, mut value_of: impl FnMut(&str) -> Option<String>) -> String {
        self.fill(|name| value_of(name).or_else(|| Some(format!("<{name}>")))).unwrap_or_default()
    }

    pub fn with(&self, values: &[(&str, &str)]) -> String {
        self.fill_known(|name| {
            values.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned())
        })
    }

    /// Reads the placeholders out of `text`. Each takes the shortest non-empty value that `allows`.
    pub fn bind(&self, text: &str, allows: &dyn Fn(&str, &str) -> bool) -> Option<Bindings> {
        let mut bindings = bind(&self.0, text, allows)?;
        bindings.reverse();
        Some(bindings)
    }

    pub fn bind_any(&self, text: &str) -> Option<Bindings> {
        self.bind(text, &|_, _| true)
    }
}

fn bind(parts: &[Part], text: &str, allows: &dyn Fn(&str, &str) -> bool) -> Option<Bindings> {
    match parts {
        [] => text.is_empty().then(Bindings::new),
        [Part::Text(literal), rest @ ..] => bind(rest, text.strip_prefix(literal.as_str())?, allows),
        [Part::Slot(name), rest @ ..] => {
            let mut ends = text.char_indices().map(|(at, c)| at + c.len_utf8());
            ends.find_map(|end| {
                let (value, after) = text.split_at(end);
                let mut bindings = bind(rest, after, allows).filter(|_| allows(name, value))?;
                let earlier = bindings.insert(name.clone(), value.to_owned());
                earlier.is_none_or(|earlier| earlier == value).then_some(bindings)
            })
        }
    }
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.with(&[]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binding_undoes_filling() {
        let pattern = Pattern::new("mcp__<server>__<tool>");
        let bound = pattern.bind_any("mcp__my_db__read__all").unwrap();
        assert_eq!((bound["server"].as_str(), bound["tool"].as_str()), ("my_db", "read__all"));
        assert_eq!(pattern.fill(|name| bound.get(name).cloned()).unwrap(), "mcp__my_db__read__all");
    }

    #[test]
    fn other_angle_brackets_are_text() {
        assert_eq!(Pattern::new("a < b <!-- <x> -->").with(&[("x", "<x>!")]), "a < b <!-- <x>! -->");
    }
}
