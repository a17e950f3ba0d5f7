//! Renders findings as a SARIF 2.1.0 log, for code scanning.

use std::collections::HashMap;

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::codes;
use crate::base::digest::Digest;
use crate::base::value::Value;
use crate::model::finding::{Code, Finding, Level};
use crate::ops::Context;

/// The characters of a path that are escaped. A `:` is among them, since it would make a scheme of a first part.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Returns the whole log. Its paths start at the root of the repository.
pub(super) fn log(findings: &[&Finding], context: &Context) -> Value {
    let codes: IndexSet<Code> = findings.iter().map(|finding| finding.code).collect();
    let rules: Value = codes.iter().copied().map(rule).collect();
    let mut occurrences = HashMap::new();
    let mut results = Vec::new();
    for finding in findings {
        // Code scanning drops a result that has no place, so such a one is put on the config.
        let file = format!("{}{}", context.repository_prefix, finding.file().unwrap_or(&context.config_file));
        let fingerprint = fingerprint(finding, &file, &mut occurrences);
        results.push(result(finding, &codes, &file, &fingerprint));
    }
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn rule(code: Code) -> Value {
    let about = codes::describe(code);
    json!({
        "id": code,
        "shortDescription": { "text": about.meaning },
        "fullDescription": { "text": format!("{}. {}.", about.meaning, about.way_out) },
        "help": { "text": about.way_out },
    })
}

/// Returns a name for a finding that stays the same while lines come and go around it.
///
/// `occurrences` counts the findings so far that look alike, so that each gets a name of its own.
fn fingerprint(finding: &Finding, file: &str, occurrences: &mut HashMap<String, usize>) -> String {
    let line = finding.span().map(|span| span.line_text.trim());
    let digest = Digest::of_value(&json!([finding.code, finding.host, finding.field, file, line]));
    let count = occurrences.entry(digest.to_string()).or_default();
    *count += 1;
    format!("{digest}:{count}")
}

fn result(finding: &Finding, codes: &IndexSet<Code>, file: &str, fingerprint: &str) -> Value {
    let level = match finding.level {
        Level::Note => "note",
        Level::Warning => "warning",
        Level::Refusal | Level::Error => "error",
    };
    json!({
        "ruleId": finding.code,
        "ruleIndex": codes.get_index_of(&finding.code),
        "level": level,
        "message": { "text": finding.full_text() },
        "locations": [location(finding, file)],
        "partialFingerprints": { "primaryLocationLineHash": fingerprint },
    })
}

/// Returns where in `file` a finding points. One about the whole file is put at its start.
fn location(finding: &Finding, file: &str) -> Value {
    let (line, column, width) = match finding.span() {
        Some(span) => (span.line, span.column, span.text_on_line().chars().count()),
        None => (1, 1, 0),
    };
    json!({
        "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(file, ESCAPED).to_string() },
            "region": { "startLine": line, "startColumn": column, "endLine": line, "endColumn": column + width },
        }
    })
}
