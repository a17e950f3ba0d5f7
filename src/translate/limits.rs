//! Checks rendered files against the size limits of their hosts.

use std::borrow::Cow;

use indexmap::IndexMap;
use smol_str::ToSmolStr;

use super::ArtifactContent;
use super::piece::{Piece, PieceContent, PieceOwner};
use crate::base::path::ProjectPath;
use crate::base::text::with_thousands_separators;
use crate::format::markdown;
use crate::model::HostId;
use crate::model::finding::{Finding, LimitExcess, Reason, Wording};
use crate::table::{LimitScope, SizeLimit, SizeUnit};
use crate::tree::Tree;

/// How much one file counts against one limit of one host.
pub(super) struct LimitUsage<'a> {
    owner: PieceOwner<'a>,
    /// The path as the table names it.
    path: ProjectPath,
    limit_name: &'a str,
    limit: &'a SizeLimit,
    /// The file's size, in the limit's unit.
    size: usize,
}

/// Returns a text's size. Tokens are an estimate: four ASCII characters, or one of any other script.
pub(crate) fn measure(text: &str, unit: SizeUnit) -> usize {
    measure_parts([text].into_iter(), unit)
}

/// Returns the size of the text that some parts join to.
fn measure_parts<'a>(parts: impl Iterator<Item = &'a str>, unit: SizeUnit) -> usize {
    match unit {
        SizeUnit::Bytes => parts.map(str::len).sum(),
        SizeUnit::Characters => parts.map(|part| part.chars().count()).sum(),
        SizeUnit::Tokens => parts.map(quarter_tokens).sum::<usize>().div_ceil(4),
    }
}

fn quarter_tokens(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum() }
}

/// Returns the size of a file with all that it includes, or `None` if it is no text.
fn measure_content(tree: &Tree, piece: &Piece, content: &ArtifactContent, unit: SizeUnit) -> Option<usize> {
    match content {
        // Joining the parts would copy them.
        ArtifactContent::Text { text, .. } if piece.route.includes.is_none() => {
            Some(measure_parts(text.parts(), unit))
        }
        _ => Some(measure(&expand_includes(tree, piece, &content.text()?), unit)),
    }
}

/// Returns the text with each of the route's includes replaced by the body of its file, where that exists.
fn expand_includes<'t>(tree: &Tree, piece: &Piece, text: &'t str) -> Cow<'t, str> {
    let mut expanded = Cow::Borrowed(text);
    let Some(form) = &piece.route.includes else { return expanded };
    // Go from the end, so that the ranges of the earlier includes stay right.
    for (range, bindings) in form.find_all(text).into_iter().rev() {
        if let Some(relative) = bindings.get("path")
            && let Ok(path) = piece.path.parent().follow(relative)
            && let Ok(Some(source)) = tree.source(&path)
        {
            let body = match markdown::split(&source.text) {
                Some((_frontmatter, body)) => body,
                None => &source.text,
            };
            expanded.to_mut().replace_range(range, body);
        }
    }
    expanded
}

/// Returns the size of the texts that a piece has under the keys of a limit.
fn measure_keys(piece: &Piece, limit: &SizeLimit) -> usize {
    let PieceContent::Document { fields, .. } = &piece.content else { return 0 };
    let texts = limit.keys.iter().filter_map(|key| fields.get(key)?.as_str());
    texts.map(|text| measure(text, limit.unit)).sum()
}

/// Measures one file, once for each host and limit that its pieces name.
pub(super) fn measure_file<'a>(
    tree: &Tree,
    pieces: &[&Piece<'a>],
    content: &ArtifactContent,
) -> Vec<LimitUsage<'a>> {
    let mut usages: Vec<LimitUsage> = Vec::new();
    for piece in pieces {
        let case_limits = piece.case.into_iter().flat_map(|case| &case.limits);
        for limit_name in piece.route.limits.iter().chain(case_limits) {
            if usages
                .iter()
                .any(|usage| usage.limit_name == limit_name && usage.owner.host.id == piece.host.id)
            {
                continue;
            }
            let Some(limit) = piece.host.table.limits.get(limit_name) else { continue };
            let size = if limit.keys.is_empty() {
                measure_content(tree, piece, content, limit.unit)
            } else {
                Some(measure_keys(piece, limit))
            };
            let Some(size) = size else { continue };
            usages.push(LimitUsage {
                owner: piece.owner(),
                path: piece.path.clone(),
                limit_name,
                limit,
                size,
            });
        }
    }
    usages
}

/// Returns a warning for each file, or group of files, that is over a limit.
pub(super) fn check<'a>(usages: impl Iterator<Item = &'a LimitUsage<'a>>) -> Vec<Finding> {
    let mut by_limit: IndexMap<(&HostId, &str), Vec<&LimitUsage>> = IndexMap::new();
    for usage in usages {
        by_limit.entry((&usage.owner.host.id, usage.limit_name)).or_default().push(usage);
    }
    let mut findings = Vec::new();
    for files in by_limit.values() {
        check_limit(files, &mut findings);
    }
    findings
}

/// Checks the files that count against one limit of one host.
fn check_limit(files: &[&LimitUsage], findings: &mut Vec<Finding>) {
    let Some(largest) = files.iter().max_by_key(|file| file.size) else { return };
    match largest.limit.over {
        LimitScope::Each => {
            let too_large = files.iter().filter(|file| file.size > file.limit.most);
            findings.extend(too_large.map(|file| over_limit(file, file.size)));
        }
        LimitScope::All => {
            let total = files.iter().map(|file| file.size).sum();
            if total > largest.limit.most {
                findings.push(over_limit(largest, total));
            }
        }
        LimitScope::Path => {
            for file in files {
                let loaded_with_it =
                    files.iter().filter(|other| file.path.strip_folder(&other.path.parent()).is_some());
                let total: usize = loaded_with_it.map(|other| other.size).sum();
                // Below a file that is over the limit, every other is too. Report only the topmost.
                if total > file.limit.most && total - file.size <= file.limit.most {
                    findings.push(over_limit(file, total));
                }
            }
        }
    }
}

/// Returns the warning for a file. `total` is its size together with the files that count with it.
fn over_limit(file: &LimitUsage, total: usize) -> Finding {
    let LimitUsage { owner, path, limit_name, limit, .. } = file;
    let (host, unit) = (&owner.host.id, limit.unit);
    let (size, most) = (with_thousands_separators(total), with_thousands_separators(limit.most));
    let is_budget = limit.over == LimitScope::All;
    let includes_files_above = !is_budget && total != file.size;
    let message = if is_budget {
        format!("{host}'s {limit_name} files come to about {size} {unit}, over their budget of {most}")
    } else if includes_files_above {
        format!("`{path}` and the files above it have {size} {unit}, over {host}'s limit of {most}")
    } else {
        format!("`{path}` has {size} {unit}, over {host}'s limit of {most}")
    };
    let excess = LimitExcess {
        path: if is_budget { None } else { Some(path.clone()) },
        includes_files_above,
        size: total,
        limit: limit.most,
        unit: unit.to_smolstr(),
        effect_and_help: Wording::new(&[&limit.effect, &limit.help], host),
    };
    let finding = Finding::warning(Reason::OverLimit(Box::new(excess)), message);
    owner.attribute(finding.field(*limit_name).effect(&limit.effect).help(&limit.help))
}
