//! Finds the other hosts' copies of a spec that a host loads.

use crate::base::path::ProjectPath;
use crate::base::value::{self, Value};
use crate::model::Kind;
use crate::table::{AlsoReads, Expression, OutputScope};
use crate::translate::entry_points::{ReachedFile, WayToFile};
use crate::translate::job::HostJob;
use crate::translate::piece::Piece;
use crate::tree::home::HOME;

/// Another host's piece that a host loads, with the `also-reads` rule that says so.
pub(super) struct ForeignCopy<'j, 'a> {
    pub rule: &'a AlsoReads,
    pub piece: &'j Piece<'a>,
}

impl ForeignCopy<'_, '_> {
    /// Returns whether a link makes this copy the very file that the job's host writes under another name.
    pub(super) fn is_own_file(&self, job: &HostJob) -> bool {
        job.pieces.iter().any(|own| own.resolved_path == self.piece.resolved_path)
    }
}

/// Another host's section that a host loads through a link, an include or a setting.
pub(super) struct ReachedCopy<'j, 'a> {
    pub piece: &'j Piece<'a>,
    /// The folder with whose instructions it is loaded.
    pub folder: ProjectPath,
    /// The path under which the host finds it.
    pub name: ProjectPath,
    /// The entry point or the settings file that leads there.
    pub through: ProjectPath,
    pub way: WayToFile,
}

fn foreign_pieces<'j, 'a>(
    jobs: &'j [HostJob<'a>],
    job: &'j HostJob<'a>,
) -> impl Iterator<Item = &'j Piece<'a>> {
    jobs.iter().filter(move |other| !std::ptr::eq(*other, job)).flat_map(HostJob::delivered_pieces)
}

/// Returns the other hosts' pieces that a job's host loads by its `also-reads`. What a table writes with no
/// spec counts as instructions.
pub(super) fn foreign_copies<'j, 'a>(
    jobs: &'j [HostJob<'a>],
    job: &'j HostJob<'a>,
) -> impl Iterator<Item = ForeignCopy<'j, 'a>> {
    let kind = job.spec.map_or(Kind::Instructions, |spec| spec.kind);
    // A rule may have become a skill or a command on the other host.
    let rules = job.context.host.table.also_reads.values().filter(move |rule| {
        rule.kinds.contains(&kind) || (kind == Kind::Rule && job.record().deferral.is_some())
    });
    rules.flat_map(move |rule| {
        let pieces = foreign_pieces(jobs, job).filter(move |piece| loads(job, rule, piece));
        pieces.map(move |piece| ForeignCopy { rule, piece })
    })
}

/// Returns the other hosts' sections that a job's host loads because of how the project is set up.
pub(super) fn reached_copies<'j, 'a>(
    jobs: &'j [HostJob<'a>],
    job: &'j HostJob<'a>,
) -> Vec<ReachedCopy<'j, 'a>> {
    let mut copies = Vec::new();
    let is_text = job.spec.is_some_and(|spec| matches!(spec.kind, Kind::Instructions | Kind::Rule));
    if !is_text || !foreign_pieces(jobs, job).any(Piece::is_section) {
        return copies;
    }
    for folder in [ProjectPath::root()].into_iter().chain(folders_of(job)) {
        for reached in job.context.reached_from(&folder).iter() {
            let mut pieces = foreign_pieces(jobs, job).filter(|piece| piece.is_section());
            if let Some(piece) = pieces.find(|piece| leads_to(reached, piece)) {
                let (name, through) = (reached.name.clone(), reached.through.clone());
                copies.push(ReachedCopy { piece, folder: folder.clone(), name, through, way: reached.way });
            }
        }
    }
    copies
}

/// Returns whether a host gets at a piece in a way that its table does not foresee.
pub(super) fn leads_to(reached: &ReachedFile, piece: &Piece) -> bool {
    piece.resolved_path.as_ref() == Some(&reached.file)
        && (piece.path != reached.through || reached.way == WayToFile::ForLackOfEntryPoint)
}

/// Returns the folders that a job's rule or skill is for as a whole.
pub(super) fn folders_of(job: &HostJob) -> Vec<ProjectPath> {
    if job.spec.is_some_and(|spec| spec.kind == Kind::Skill) {
        return job
            .record()
            .get("scope")
            .and_then(|scope| ProjectPath::new(scope.as_str()?).ok())
            .into_iter()
            .collect();
    }
    let directories = job.record().get("directories").map(value::items).unwrap_or_default();
    directories.iter().filter_map(|item| ProjectPath::new(item["directory"].as_str()?).ok()).collect()
}

/// Returns whether a job's host loads another host's piece by a rule, at a path that it does not write itself.
fn loads(job: &HostJob, rule: &AlsoReads, piece: &Piece) -> bool {
    rule.kinds.contains(&piece.route.kind.unwrap_or(Kind::Instructions))
        && rule_covers_path(job, rule, &piece.path)
        && !job.pieces.iter().any(|own| own.path == piece.path)
        && rule.when.as_ref().is_none_or(|when| condition_holds(job, when))
}

/// Returns whether a path fits a rule's pattern. There `<directory>` stands only for a folder that the
/// spec is for, and no placeholder leads into a hidden folder.
fn rule_covers_path(job: &HostJob, rule: &AlsoReads, path: &ProjectPath) -> bool {
    let path = match job.context.host.scope {
        OutputScope::Project | OutputScope::Local => Some(path.as_str()),
        OutputScope::User if rule.user => path.strip_folder(&ProjectPath::from_static(HOME)),
        OutputScope::User => None,
    };
    let Some(spans) = path.and_then(|path| rule.path.bind_borrowed(path, &|_, _| true)) else { return false };
    spans.iter().all(|(slot, text)| match *slot {
        "directory" => folders_of(job).iter().any(|folder| folder.as_str() == *text),
        _ => !(text.starts_with('.') && text.contains('/')),
    })
}

/// Evaluates an expression of an `also-reads` rule. One that fails does not hold.
pub(super) fn condition_holds(job: &HostJob, expression: &Expression) -> bool {
    let context = job.context;
    let verdict = expression
        .holds_with(&context.prepared, |name| context.globals.get(name).or_else(|| job.record().get(name)));
    verdict.unwrap_or(false)
}

/// Evaluates an expression of an `also-reads` rule as if the config had `layout: once`.
pub(super) fn would_hold_in_once_layout(job: &HostJob, expression: &Expression) -> bool {
    let is_on = Value::Bool(true);
    let verdict = expression.holds(|name| match name {
        "once_layout" => Some(&is_on),
        _ => job.context.globals.get(name).or_else(|| job.record().get(name)),
    });
    verdict.unwrap_or(false)
}
