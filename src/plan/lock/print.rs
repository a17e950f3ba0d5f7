//! Prints the lock.
//!
//! Git cannot merge changes to lines that touch. So what each spec gives to each file is a paragraph of
//! its own, under a heading that no edit of the spec changes.

use std::collections::BTreeSet;

use super::{DOCUMENT, FOUND, IMPORTED, LOCK_FORMAT, MORE, TAKEN};
use crate::base::digest::Digest;
use crate::base::value::Value;
use crate::model::HostId;
use crate::plan::needs::NeededFolder;
use crate::plan::{Claim, OwnedPart, Provenance};

const PREAMBLE: &str =
    "# What `hostmap sync` owns. Commit this file. After a merge conflict in it, just run `hostmap sync`.";

/// Returns the text of a lock that holds `claims` and `needs`.
pub(in crate::plan) fn print(claims: &[&Claim], needs: &BTreeSet<NeededFolder>) -> String {
    let mut text = format!("{PREAMBLE}\nformat {LOCK_FORMAT}\n");
    for need in needs {
        text.extend(["\n", &need.to_string(), "\n"]);
    }
    let mut headed: Vec<_> = claims.iter().map(|claim| (&claim.path, heading(claim), *claim)).collect();
    headed.sort();
    let mut last_heading = "";
    for (_, heading, claim) in &headed {
        if heading != last_heading {
            text.extend(["\n# ", heading, "\n"]);
            last_heading = heading;
        }
        print_claim(&mut text, claim);
    }
    text + "\n# End\n"
}

/// Returns the text of the comment above a claim.
fn heading(claim: &Claim) -> String {
    let mut heading = claim.path.to_string();
    if let Some(address) = claim.part.address() {
        heading.push_str(" at ");
        heading.extend(address.join(".").escape_debug().filter(|c| *c != ' '));
    }
    if let Some(spec) = &claim.details.spec {
        heading.extend([" from ", spec]);
    }
    heading
}

/// Adds the line of a claim, or one line for each of its stretches.
fn print_claim(text: &mut String, claim: &Claim) {
    let part = match &claim.part {
        OwnedPart::File => "file".to_owned(),
        part => match serde_json::to_value(part).unwrap_or_default() {
            Value::String(word) => word,
            json => json.to_string(),
        },
    };
    let mut marks = Vec::new();
    match claim.provenance {
        Provenance::Written => {}
        Provenance::Taken => marks.push(TAKEN),
        Provenance::Found => marks.push(FOUND),
    }
    if claim.is_taken_over {
        marks.push(IMPORTED);
    }
    let Some((first, others)) = claim.details.stretches.split_first() else {
        return print_line(
            text,
            claim,
            &claim.digest,
            &part,
            &notes(&marks, claim.details.document.as_ref()),
        );
    };
    print_line(text, claim, &first.digest, &part, &notes(&marks, first.document.as_ref()));
    for stretch in others {
        if let Some(name) = &stretch.name {
            text.extend(["\n# ", claim.path.as_str(), " from ", name, "\n"]);
        }
        print_line(text, claim, &stretch.digest, MORE, &notes(&[], stretch.document.as_ref()));
    }
}

/// Returns the last column of a line, which may be empty.
fn notes(marks: &[&str], document: Option<&Digest>) -> String {
    let mut words: Vec<String> = marks.iter().map(ToString::to_string).collect();
    words.extend(document.map(|digest| format!("{DOCUMENT}{digest}")));
    words.join(" ")
}

fn print_line(text: &mut String, claim: &Claim, digest: &Digest, part: &str, notes: &str) {
    let hosts = HostId::join(&claim.hosts, ",");
    text.extend([claim.path.as_str(), "\t", &hosts, "\t", &digest.to_string(), "\t", part]);
    if !notes.is_empty() {
        text.extend(["\t", notes]);
    }
    text.push('\n');
}
