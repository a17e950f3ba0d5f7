//! Prints the lock.
//!
//! Git cannot merge changes to lines that touch. So what each spec gives to each file is a paragraph of
//! its own, under a heading that no edit of the spec changes.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::{DOCUMENT, FOUND, IMPORTED, LOCK_FORMAT, MORE, TAKEN};
use crate::base::digest::Digest;
use crate::base::value::Value;
use crate::model::HostId;
use crate::plan::needs::NeededFolder;
use crate::plan::{Claim, OwnedPart, Provenance};

const PREAMBLE: &str =
    "# What `hostmap sync` owns. Commit this file. After a merge conflict in it, just run `hostmap sync`.";

/// Returns what displays as the text of a lock that holds `needs` and the sorted `claims`.
pub(in crate::plan) fn print(claims: &[&Claim], needs: &BTreeSet<NeededFolder>) -> impl Display {
    fmt::from_fn(move |out| {
        writeln!(out, "{PREAMBLE}\nformat {LOCK_FORMAT}")?;
        for need in needs {
            writeln!(out, "\n{need}")?;
        }
        for of_one_file in claims.chunk_by(|a, b| a.path == b.path) {
            print_paragraphs(out, of_one_file)?;
        }
        writeln!(out, "\n# End")
    })
}

/// Prints the claims on one file, each under its heading.
fn print_paragraphs(out: &mut Formatter, claims: &[&Claim]) -> fmt::Result {
    let mut headed: Vec<_> = claims.iter().map(|claim| (heading(claim), *claim)).collect();
    headed.sort();
    let mut last_heading = "";
    for (heading, claim) in &headed {
        if heading != last_heading {
            writeln!(out, "\n# {heading}")?;
            last_heading = heading;
        }
        print_claim(out, claim)?;
    }
    Ok(())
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

/// Prints the line of a claim, or one line for each of its stretches.
fn print_claim(out: &mut Formatter, claim: &Claim) -> fmt::Result {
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
        return print_line(out, claim, &claim.digest, &part, &notes(&marks, claim.details.document.as_ref()));
    };
    print_line(out, claim, &first.digest, &part, &notes(&marks, first.document.as_ref()))?;
    for stretch in others {
        if let Some(name) = &stretch.name {
            writeln!(out, "\n# {} from {name}", claim.path)?;
        }
        print_line(out, claim, &stretch.digest, MORE, &notes(&[], stretch.document.as_ref()))?;
    }
    Ok(())
}

/// Returns the last column of a line, which may be empty.
fn notes(marks: &[&str], document: Option<&Digest>) -> String {
    let mut words: Vec<String> = marks.iter().map(ToString::to_string).collect();
    words.extend(document.map(|digest| format!("{DOCUMENT}{digest}")));
    words.join(" ")
}

fn print_line(out: &mut Formatter, claim: &Claim, digest: &Digest, part: &str, notes: &str) -> fmt::Result {
    let hosts = HostId::join(&claim.hosts, ",");
    let before_notes = if notes.is_empty() { "" } else { "\t" };
    writeln!(out, "{}\t{hosts}\t{digest}\t{part}{before_notes}{notes}", claim.path)
}
