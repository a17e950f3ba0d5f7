//! The converters, from right to left.

use indexmap::IndexSet;

use crate::pattern::Pattern;
use crate::spec::globs;
use crate::table::{Converter, Host, References};
use crate::translate::references::{self, Token};
use crate::value::{self, Value};

/// `None` if the value has no portable form. `is_whole` is cleared if only part of it has.
pub fn undo(host: &Host, converter: &Converter, value: Value, is_whole: &mut bool) -> Option<Value> {
    let undone = match converter {
        Converter::Words(list) => {
            let words = host.table.words.get(list)?;
            let Value::Array(_) = value else {
                return words.portable(&value::text(&value)?).into_iter().next().map(Value::from);
            };
            let mut portable = IndexSet::new();
            for word in value::strings(Some(&value)) {
                let found = words.portable(&word);
                *is_whole &= !found.is_empty();
                // People do write one host's tool names in another's files.
                portable.extend(if found.is_empty() {
                    words.native(&word).map(|_| word).into_iter().collect()
                } else {
                    found
                });
            }
            portable.into_iter().collect()
        }
        Converter::Scale(factor) => {
            Some(value::number(value.as_f64()? / factor)).filter(|number| !number.is_f64())?
        }
        Converter::Join(separator) if separator.trim() == "," && value.is_string() => {
            globs::split(value.as_str()?).into()
        }
        Converter::Join(separator) if value.is_string() => {
            value.as_str()?.split(separator.as_str()).collect()
        }
        Converter::Not => (!value.as_bool()?).into(),
        Converter::Replace(old, new) => value::map_strings(&value, &mut |text| text.replace(new, old)),
        Converter::References => {
            value::map_strings(&value, &mut |text| portable_references(text, &host.table.references))
        }
        Converter::InnerKeys(_) => return None,
        Converter::Aliases(_)
        | Converter::Join(_)
        | Converter::ExpandBraces
        | Converter::Slug
        | Converter::Model
        | Converter::Event(_)
        | Converter::Matcher
        | Converter::Scripts(_)
        | Converter::Wrap(_)
        | Converter::Inline(_) => value,
    };
    Some(undone)
}

/// The reference at the start of `text`, in portable spelling, and its length there.
fn reference_at(text: &str, form: &Pattern) -> Option<(String, usize)> {
    let (bound, length) =
        form.bind_prefix(text, &|slot, value| slot != "name" || references::is_name(value))?;
    let default = bound.get("default").map(|default| format!(":-{default}")).unwrap_or_default();
    Some((format!("${{{}{default}}}", bound.get("name")?), length))
}

fn portable_references(text: &str, syntax: &References) -> String {
    let forms = || syntax.plain.iter().chain(&syntax.with_default).chain(&syntax.also);
    let (mut portable, mut rest) = (String::new(), text);
    while let Some(c) = rest.chars().next() {
        let length = match forms().find_map(|form| reference_at(rest, form)) {
            Some((reference, length)) => {
                portable.push_str(&reference);
                length
            }
            None => {
                // To this host it is text, so it must not become a reference.
                if rest.starts_with("${")
                    && matches!(references::tokens(rest).first(), Some(Token::Reference { .. }))
                {
                    portable.push('$');
                }
                portable.push(c);
                c.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    portable
}
