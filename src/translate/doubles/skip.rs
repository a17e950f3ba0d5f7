//! Drops a host's own copy of a spec where it loads another host's that is as good.

use std::collections::HashSet;

use super::copies::{self, ForeignCopy, condition_holds};
use crate::base::path::ProjectPath;
use crate::base::value;
use crate::config::FileLayout;
use crate::model::finding::{Code, Finding, Reason};
use crate::model::{HostId, Kind, Layer};
use crate::spec::{self, Spec};
use crate::table::Overlap;
use crate::translate::entry_points::WayToFile;
use crate::translate::fallback::Deferral;
use crate::translate::job::HostJob;
use crate::translate::piece::{Piece, PieceContent};
use crate::translate::tokens::VARIABLE_OPENER;
use crate::translate::{LossPolicy, losses};

/// A way to find another host's piece that makes a job's own pieces needless.
type CopyFinder = for<'j, 'a> fn(&'j [HostJob<'a>], &'j HostJob<'a>, &Spec) -> Option<&'j Piece<'a>>;

/// Drops the pieces of each host that loads an equivalent copy of the spec from another host's file.
///
/// `jobs` are those of one spec, one for each host.
pub(crate) fn skip_duplicate_copies(jobs: &mut [HostJob], loss_policy: &LossPolicy) {
    let Some(spec) = jobs.first().and_then(|job| job.spec) else { return skip_duplicate_additions(jobs) };
    // The files that some host now depends on.
    let mut needed: Vec<ProjectPath> = Vec::new();
    for find_copy in [find_reached_copy as CopyFinder, find_listed_copy] {
        // Each skip must be done before the next is considered, or two hosts could rely on each other.
        for index in 0..jobs.len() {
            let job = &jobs[index];
            // A host that gets no copy of its own has nothing to skip, and a file that it had before stays.
            if job.delivered_pieces().next().is_none() || job.pieces.iter().any(Piece::is_in_place) {
                continue;
            }
            let Some(copy) = find_copy(jobs, job, spec) else { continue };
            if job.delivered_pieces().any(|own| needed.contains(&own.path) && is_sole_writer(jobs, own)) {
                continue;
            }
            needed.push(copy.path.clone());
            let mut findings = inherited_losses(jobs, job, spec, copy);
            findings.push(own_copy_skipped(job, spec, &copy.path));
            findings.extend(own_script_unused(jobs, job, copy));
            findings = findings
                .into_iter()
                .map(|finding| spec.attribute_finding(finding.host(&job.context.host.id)))
                .collect();
            loss_policy.apply(&mut findings);
            jobs[index].pieces.clear();
            jobs[index].findings.append(&mut findings);
        }
    }
}

/// Under `layout: once`, drops what a table adds to a host's instructions, if it loads the same from another's.
fn skip_duplicate_additions(jobs: &mut [HostJob]) {
    for index in 0..jobs.len() {
        let job = &jobs[index];
        if job.context.project.config.file_layout != FileLayout::Once {
            return;
        }
        let copies = copies::foreign_copies(jobs, job)
            .filter(|copy| copy.piece.is_section() && !copy.is_own_file(job));
        let loaded: Vec<_> = copies.filter_map(|copy| copy.piece.route.template.as_ref()).collect();
        jobs[index]
            .pieces
            .retain(|own| own.route.template.as_ref().is_none_or(|template| !loaded.contains(&template)));
    }
}

/// Drops each pointer to a file that the spec does not go to after all, or that the host loads anyway.
pub(crate) fn drop_needless_pointers(jobs: &mut [HostJob]) {
    for job in jobs {
        let mut index = 0;
        while let Some(piece) = job.pieces.get(index) {
            match &piece.content {
                PieceContent::Include { target, .. } if !is_pointer_needed(job, piece, target) => {
                    job.pieces.remove(index);
                }
                _ => index += 1,
            }
        }
    }
}

fn is_pointer_needed(job: &HostJob, pointer: &Piece, target: &ProjectPath) -> bool {
    let Some(text) = job.pieces.iter().find(|piece| piece.is_main() && piece.path == *target) else {
        return false;
    };
    let reached = job.context.reached_from(&pointer.path.parent());
    !reached.iter().any(|reached| copies::leads_to(reached, text))
}

fn is_sole_writer(jobs: &[HostJob], piece: &Piece) -> bool {
    jobs.iter().flat_map(HostJob::delivered_pieces).filter(|other| other.path == piece.path).count() == 1
}

/// Returns a piece that the host loads through a link, an include or a setting, wherever the spec applies.
fn find_reached_copy<'j, 'a>(
    jobs: &'j [HostJob<'a>],
    job: &'j HostJob<'a>,
    spec: &Spec,
) -> Option<&'j Piece<'a>> {
    let mut copies = copies::reached_copies(jobs, job);
    copies.retain(|copy| {
        copy.way != WayToFile::ForLackOfEntryPoint
            && job.delivered_pieces().all(|own| own.resolved_path != copy.piece.resolved_path)
            && can_stand_in(job, spec, copy.piece)
            && !would_clones_lack(job, spec, &copy.through)
    });
    let first = copies.first()?;
    let has_loose_globs =
        job.record().get("loose_globs").is_some_and(|globs| !value::items(globs).is_empty());
    let is_everywhere = first.folder.is_root()
        || (!has_loose_globs
            && copies::folders_of(job).iter().all(|folder| copies.iter().any(|copy| copy.folder == *folder)));
    (is_everywhere && has_all_text_for_host(job, spec, first.piece)).then_some(first.piece)
}

/// Returns whether the host loads a copy through a private file, while git would give its own pieces to everyone.
fn would_clones_lack(job: &HostJob, spec: &Spec, through: &ProjectPath) -> bool {
    let tree = &job.context.project.tree;
    spec.layer != Layer::Local
        && (tree.is_private(through) || tree.is_behind_private_link(through))
        && job.delivered_pieces().any(|own| own.path != *through && !tree.is_ignored(&own.path))
}

/// Returns a piece that the host's `also-reads` calls equivalent.
fn find_listed_copy<'j, 'a>(
    jobs: &'j [HostJob<'a>],
    job: &'j HostJob<'a>,
    spec: &Spec,
) -> Option<&'j Piece<'a>> {
    let mut copies = copies::foreign_copies(jobs, job).filter(|copy| !copy.is_own_file(job));
    let copy = copies.find(|copy| is_called_equivalent(job, copy) && is_equivalent(job, spec, copy.piece))?;
    Some(copy.piece)
}

fn is_called_equivalent(job: &HostJob, copy: &ForeignCopy) -> bool {
    // A host picks one of two skills with one name, but not one of a skill and a rule.
    let is_beside_rule = copy.rule.overlap == Overlap::OneWins
        && job.delivered_pieces().all(|own| own.route.kind != copy.piece.route.kind);
    is_beside_rule || copy.rule.equivalent.as_ref().is_some_and(|when| condition_holds(job, when))
}

/// Returns whether another host's `copy` can stand in for a job's own pieces. It must have the same text
/// and the same keys, except for a hook, which must not run twice whatever that costs.
fn is_equivalent(job: &HostJob, spec: &Spec, copy: &Piece) -> bool {
    if spec.kind == Kind::Hook {
        return true;
    }
    let has_same_text = spec.body.is_same_for_all_hosts()
        || (job.context.project.config.file_layout == FileLayout::Once
            && copy.is_section()
            && has_all_text_for_host(job, spec, copy));
    has_same_text && can_stand_in(job, spec, copy)
}

/// Returns whether `copy` says all that a job's own pieces say, apart from the body.
fn can_stand_in(job: &HostJob, spec: &Spec, copy: &Piece) -> bool {
    // A manual rule costs nothing until it is called up, and each host's own form is the surest to stay manual.
    if spec.kind == Kind::Rule && job.record().deferral == Some(Deferral::Manual) && !copy.is_index_line() {
        return false;
    }
    job.delivered_pieces()
        .all(|own| own.is_index_line() == copy.is_index_line() && has_all_keys_of(copy, own, spec))
}

/// Returns whether a copy for other hosts lacks no text that is meant for the job's host.
pub(super) fn has_all_text_for_host(job: &HostJob, spec: &Spec, copy: &Piece) -> bool {
    if spec.body.is_same_for_all_hosts() {
        return true;
    }
    let catalog = &job.context.project.catalog;
    let [wanted, present] = [&job.context.host.id, &copy.host.id]
        .map(|host| spec::segments_for_hosts(&spec.body, &|name| catalog.stands_for(name, host)));
    let present: HashSet<&str> = present.iter().map(|segment| segment.text).collect();
    // Any host understands another's words for an agent or a skill, but not another's paths.
    let mut variables = spec.body.split(VARIABLE_OPENER).skip(1);
    wanted.iter().all(|segment| present.contains(segment.text))
        && variables.all(|rest| rest.starts_with("AGENT:") || rest.starts_with("SKILL:"))
}

/// Returns whether `copy` has every key of the piece `own`, with the same value. The keys of two hosts' rules
/// cannot be compared, so there it is enough that the spec has no keys for this host.
fn has_all_keys_of(copy: &Piece, own: &Piece, spec: &Spec) -> bool {
    match (&own.content, &copy.content) {
        (PieceContent::Document { fields: ours, .. }, PieceContent::Document { fields: theirs, .. })
            if spec.kind != Kind::Rule =>
        {
            ours.iter()
                .all(|(key, value)| theirs.get(key).is_some_and(|other| value::means_the_same(value, other)))
        }
        _ => !has_overrides_for(spec, &own.host.id),
    }
}

fn has_overrides_for(spec: &Spec, host: &HostId) -> bool {
    spec.overrides.iter().any(|(overridden_host, _)| overridden_host == host)
}

/// Returns findings for the fields that another host's `copy` lacks, which this job's host loses too.
fn inherited_losses(jobs: &[HostJob], job: &HostJob, spec: &Spec, copy: &Piece) -> Vec<Finding> {
    let owners = jobs.iter().filter(|other| other.context.host.id == copy.host.id);
    let mut findings = Vec::new();
    for finding in owners.flat_map(|owner| &owner.findings) {
        let Some(field) = &finding.field else { continue };
        if finding.code == Code::LossyField && !job.findings.iter().any(|known| known.field == finding.field)
        {
            findings.extend(losses::field_dropped(job.context.host, spec, field, None));
        }
    }
    findings
}

/// Returns the finding for a host that gets no copy of its own, because it reads the one at `path`.
fn own_copy_skipped(job: &HostJob, spec: &Spec, path: &ProjectPath) -> Finding {
    let host = &job.context.host.id;
    if spec.kind == Kind::Hook && has_overrides_for(spec, host) {
        let key = format!("x-{host}");
        let message = format!("{host} runs this hook from `{path}`, so `{key}` has no effect");
        return Finding::warning(Reason::OverridesUnused { path: path.clone() }, message)
            .at(spec.place_of_key(&key))
            .field(key)
            .help("give each host a hook of its own with `target`");
    }
    let message = format!("{host} gets this spec from another host's file");
    Finding::note(Reason::OtherCopyUsed { path: path.clone() }, message)
        .effect(format!("it reads `{path}`, so it has no copy of its own"))
}

/// Returns the finding for a host's own version of a script, if the host runs another host's `copy` of the hook.
fn own_script_unused(jobs: &[HostJob], job: &HostJob, copy: &Piece) -> Option<Finding> {
    let owner = jobs.iter().find(|other| other.context.host.id == copy.host.id)?;
    let used: Vec<&PieceContent> = owner.pieces.iter().map(|piece| &piece.content).collect();
    let script = job.pieces.iter().find_map(|piece| match &piece.content {
        PieceContent::Copy(source) if job.spec?.kind == Kind::Hook => {
            let is_used =
                used.iter().any(|other| matches!(other, PieceContent::Copy(other) if other == source));
            (!is_used).then_some(source)
        }
        _ => None,
    })?;
    let host = &job.context.host.id;
    let message = format!("{host} runs this hook from `{}`, so it does not use `{script}`", copy.path);
    let help =
        "write one script with `protocol: portable`, or give each host a hook of its own with `target`";
    Some(
        Finding::warning(Code::LeftOut, message).at(script).field("command").help(help).worded_by_table(host),
    )
}
