//! Works out which rows of a table shape what is written for a spec.

use indexmap::IndexSet;

use super::HostContext;
use super::permissions::normal_form;
use super::piece::{Piece, PieceContent};
use super::record::Record;
use crate::base::value::{self, Value};
use crate::project::Project;
use crate::spec::Spec;
use crate::table::{Address, Converter, Host, Row, RowKeys, Rows};

/// Returns the rows that a spec passes through on its way to a host, as
/// [`list_rows`](crate::table::list_rows) names them. The row of a body form counts if `body_forms` names it.
pub(crate) fn rows_used(
    project: &Project,
    host: &Host,
    spec: &Spec,
    body_forms: &[String],
) -> IndexSet<RowKeys> {
    let context = HostContext::new(project, host);
    let record = Record::for_spec(&context, spec);
    let mut tracer = RowTracer { host, spec, record: &record, used: IndexSet::new() };
    for piece in context.translate_spec(spec, &record, &mut Vec::new()) {
        tracer.add_piece(&piece, body_forms);
    }
    tracer.used
}

/// The rows that one spec has been seen to use so far.
struct RowTracer<'a> {
    host: &'a Host,
    spec: &'a Spec,
    record: &'a Record,
    used: IndexSet<RowKeys>,
}

impl RowTracer<'_> {
    fn add_piece(&mut self, piece: &Piece, body_forms: &[String]) {
        let Some((name, route)) = self.host.table.routes.get_index(piece.route_index) else { return };
        let route_keys = RowKeys::of(&["routes", name]);
        self.used.insert(route_keys.join(&[route.destination.key()]));
        self.used.extend(self.host.table.outputs_behind(route));
        self.used.insert(route_keys.join(&["body", "key"]));
        self.used.extend(body_forms.iter().map(|form| route_keys.join(&["body", form])));

        let native = match &piece.content {
            PieceContent::Document { fields, .. } => fields.clone().into(),
            PieceContent::Entry(entry) => entry.value.clone(),
            _ => Value::Null,
        };
        self.add_rows(piece, &route_keys, &route.fields, &native);
        if let Some((name, case)) = piece.origin().case(route) {
            let case_keys = route_keys.join(&["cases", name]);
            self.used.extend(case.set.keys().map(|key| case_keys.join(&["set", key])));
            self.add_rows(piece, &case_keys, &case.fields, &native);
        }
        for (key, row) in &route.slots {
            self.add_converted_words(piece, key, row);
        }
        if let Some(row) = &route.value {
            self.used.insert(route_keys.join(&["value"]));
            self.add_converted_words(piece, "", row);
        }
        if let Some(list) = &route.permissions {
            for rule in self.record.get("rules").map(value::items).unwrap_or_default() {
                self.add_word(list, &normal_form(rule["rule"].as_str().unwrap_or_default()));
            }
        }
    }

    /// Adds those of the rows under `parent` whose keys are in the `native` map.
    fn add_rows(&mut self, piece: &Piece, parent: &RowKeys, rows: &Rows, native: &Value) {
        for (key, row) in rows {
            let Some(written) = Address::split(key).iter().try_fold(native, child) else { continue };
            let keys = parent.join(&["fields", key]);
            for item in value::items(written) {
                self.add_rows(piece, &keys, &row.fields, item);
            }
            self.used.insert(keys);
            self.add_converted_words(piece, key, row);
        }
    }

    /// Adds the entries of the word lists in which the row at `key` looks its value up.
    fn add_converted_words(&mut self, piece: &Piece, key: &str, first_row: &Row) {
        for row in first_row.chain() {
            let words = match row.source(key) {
                Some("effect") => piece.effect.iter().map(ToString::to_string).collect(),
                // The spec comes first, since a portable hook's record hides the words that it has translated.
                Some(source) => value::strings(self.spec.fields.get(source).or(self.record.get(source))),
                None => Vec::new(),
            };
            for converter in &row.via {
                let (Converter::Words(list) | Converter::Aliases(list)) = converter else { continue };
                for word in &words {
                    self.add_word(list, word);
                }
            }
        }
    }

    fn add_word(&mut self, list: &str, word: &str) {
        if let Some(entry) = self.host.table.words.get(list).and_then(|words| words.entry_for(word)) {
            self.used.insert(RowKeys::of(&["words", list, &entry.to_string()]));
        }
    }
}

/// Returns the value under a key of a map, or at a number of a list, as in the row `hooks.0.type`.
fn child(parent: &Value, key: impl AsRef<str>) -> Option<&Value> {
    match parent {
        Value::Array(items) => items.get(key.as_ref().parse::<usize>().ok()?),
        _ => parent.get(key.as_ref()),
    }
}
