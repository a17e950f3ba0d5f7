//! Reports the hosts that load a spec twice, or although it is not meant for them.

use super::copies::{self, ForeignCopy, ReachedCopy};
use super::skip::has_all_text_for_host;
use crate::base::path::ProjectPath;
use crate::base::text::{join_as_list, with_thousands_separators};
use crate::base::value::{self, FastIndexMap};
use crate::config::{FileLayout, GlobFallback, OnDemandFallback};
use crate::model::finding::{Finding, Level, Reason};
use crate::model::{HostId, Kind};
use crate::spec::Spec;
use crate::table::{MergedCopies, OutputScope, Overlap};
use crate::translate::LossPolicy;
use crate::translate::entry_points::WayToFile;
use crate::translate::fallback::Deferral;
use crate::translate::job::HostJob;
use crate::translate::piece::Piece;

/// The name of these findings in `allow-lossy`.
const DOUBLE: &str = "double";

/// One copy of a spec that a host loads.
struct LoadedCopy<'j, 'a> {
    piece: &'j Piece<'a>,
    /// The path under which the host finds the copy: its own, or that of a link or of an including file.
    path: &'j ProjectPath,
    is_included: bool,
}

/// The copies of one spec that one host loads, if there are several.
struct Double {
    paths: Vec<String>,
    /// The size of each copy.
    bytes: usize,
    /// A line of the config that would leave fewer copies.
    remedy: Option<&'static str>,
}

/// Reports the hosts that load a spec twice, or although it is not meant for them.
///
/// Call it once the needless copies are dropped, since a copy that is not written cannot arrive twice.
pub(crate) fn report_extra_copies(jobs: &mut [HostJob], loss_policy: &LossPolicy) {
    let Some(spec) = jobs.first().and_then(|job| job.spec) else { return };
    let mut doubles: FastIndexMap<&HostId, Double> = FastIndexMap::default();
    let mut findings = Vec::new();
    for job in jobs.iter() {
        let host = &job.context.host.id;
        // What such a host loads, it loaded before hostmap came.
        if spec.adoption.not_shared_with.contains(host) {
            continue;
        }
        let listed: Vec<ForeignCopy> = copies::foreign_copies(jobs, job).collect();
        let reached = copies::reached_copies(jobs, job);
        if (!spec.filter.admits(host) || job.is_refused())
            && let Some(piece) = unintended_piece(jobs, job, spec, &listed, &reached)
        {
            findings.push(spec.attribute_finding(loaded_unintentionally(job, spec, piece)));
        } else if let Some(double) = find_double(job, spec, &listed, &reached)
            && !loss_policy.accepts(host, DOUBLE)
        {
            doubles.insert(host, double);
        }
    }
    let (avoidable, unavoidable) = doubles.into_iter().partition(|(_, double)| double.remedy.is_some());
    for doubles in [avoidable, unavoidable] {
        findings.extend(loaded_twice(spec, &doubles).map(|finding| spec.attribute_finding(finding)));
    }
    loss_policy.apply(&mut findings);
    if let Some(job) = jobs.first_mut() {
        job.findings.append(&mut findings);
    }
}

/// Returns a piece through which a host gets a spec that was excluded or withheld from it.
fn unintended_piece<'j, 'a>(
    jobs: &'j [HostJob<'a>],
    job: &HostJob,
    spec: &Spec,
    listed: &[ForeignCopy<'j, 'a>],
    reached: &[ReachedCopy<'j, 'a>],
) -> Option<&'j Piece<'a>> {
    match listed.first().map(|copy| copy.piece).or(reached.first().map(|copy| copy.piece)) {
        None if spec.kind == Kind::Rule => section_in_shared_entry_point(jobs, job),
        found => found,
    }
}

/// Returns the copies that a job's host loads, if there are several.
fn find_double(
    job: &HostJob,
    spec: &Spec,
    listed: &[ForeignCopy],
    reached: &[ReachedCopy],
) -> Option<Double> {
    if listed.is_empty() && reached.is_empty() {
        return None;
    }
    let own = job.delivered_pieces().next();
    let mut loaded: Vec<LoadedCopy> = Vec::new();
    loaded.extend(own.map(|piece| LoadedCopy { piece, path: &piece.path, is_included: false }));
    for ForeignCopy { rule, piece } in listed {
        if rule.overlap == Overlap::Both || own.is_some_and(|own| own.route.kind != piece.route.kind) {
            loaded.push(LoadedCopy { piece, path: &piece.path, is_included: false });
        }
    }
    for copy in reached {
        let is_included = copy.way == WayToFile::Included;
        let is_own_file = job.delivered_pieces().any(|own| own.resolved_path == copy.piece.resolved_path);
        if is_included || !is_own_file {
            loaded.push(LoadedCopy { piece: copy.piece, path: &copy.name, is_included });
        }
    }
    loaded.retain(|copy| is_sent(job, copy.piece));
    let paths = distinct_paths(job, &loaded);
    if paths.len() < 2 {
        return None;
    }
    Some(Double { paths, bytes: bytes_of_copy(spec, &loaded), remedy: remedy(job, spec, listed, &loaded) })
}

/// Returns whether a piece puts more of its spec into a request than the name of a file.
fn is_sent(job: &HostJob, piece: &Piece) -> bool {
    let is_for_user = job.record().deferral == Some(Deferral::Manual)
        && (piece.host.id == job.context.host.id || piece.route.kind != Some(Kind::Rule));
    !piece.is_index_line() && !is_for_user
}

/// Returns the paths of the copies in order, without those that the host merges with another.
fn distinct_paths(job: &HostJob, loaded: &[LoadedCopy]) -> Vec<String> {
    let merges = job.context.host.table.context.merges;
    let mut distinct: Vec<&LoadedCopy> = Vec::new();
    for copy in loaded {
        let is_merged = distinct.iter().any(|known| {
            let is_same_file = known.piece.resolved_path == copy.piece.resolved_path;
            match merges {
                Some(MergedCopies::SameFile) => is_same_file,
                Some(MergedCopies::SameText) => is_same_file && known.is_included == copy.is_included,
                None => known.path == copy.path,
            }
        });
        if !is_merged {
            distinct.push(copy);
        }
    }
    let mut paths: Vec<String> = distinct.iter().map(|copy| copy.path.to_string()).collect();
    paths.sort();
    paths
}

/// Returns what one more copy adds to a request: the body of a text, and otherwise the name and the description.
fn bytes_of_copy(spec: &Spec, loaded: &[LoadedCopy]) -> usize {
    if loaded.iter().all(|copy| matches!(copy.piece.route.kind, Some(Kind::Instructions | Kind::Rule))) {
        return spec.body.trim().len();
    }
    spec.name.len() + spec.fields.get("description").and_then(value::text).unwrap_or_default().len()
}

/// Returns a choice that the config has not made, and that would spare the host one of the copies.
fn remedy(job: &HostJob, spec: &Spec, listed: &[ForeignCopy], loaded: &[LoadedCopy]) -> Option<&'static str> {
    // No key moves a file that was there before hostmap.
    if loaded.iter().all(|copy| copy.piece.is_in_place()) {
        return None;
    }
    let config = &job.context.project.config;
    if config.file_layout == FileLayout::Usual && job.context.host.scope == OutputScope::Project {
        let whole_copies = listed
            .iter()
            .filter(|copy| !copy.is_own_file(job) && has_all_text_for_host(job, spec, copy.piece));
        let mut conditions = whole_copies.filter_map(|copy| copy.rule.equivalent.as_ref());
        if conditions
            .any(|when| !copies::condition_holds(job, when) && copies::would_hold_in_once_layout(job, when))
        {
            return Some("layout: once");
        }
    }
    if spec.kind != Kind::Rule
        || !loaded.iter().any(|copy| copy.piece.case.is_some_and(|case| case.lacks_mode))
    {
        return None;
    }
    if job.record().get("globs").is_some() {
        (config.rules.globs == GlobFallback::Inline).then_some("rules: { globs: index }")
    } else {
        (config.rules.on_demand == OnDemandFallback::Inline).then_some("rules: { on-demand: skill }")
    }
}

/// Returns one finding for all these hosts, if there are any. It is a warning if the config can avoid the
/// double, or if the spec is more than text, as a hook or an agent is.
fn loaded_twice(spec: &Spec, doubles: &FastIndexMap<&HostId, Double>) -> Option<Finding> {
    let (first_host, first) = doubles.first()?;
    let hosts = doubles.keys().copied();
    let paths: Box<str> = join_as_list(&first.paths).into();
    let message = format!("a spec reaches {} more than once", HostId::join(hosts.clone(), ", "));
    let mut effect = format!("{first_host} loads it from {paths}");
    if spec.kind.has_body() && spec.kind != Kind::Agent {
        let cost = with_thousands_separators(first.bytes * (first.paths.len() - 1));
        effect += &format!(", which costs {cost} bytes in each request that has it");
    }
    let is_mere_text = matches!(spec.kind, Kind::Instructions | Kind::Rule | Kind::Skill | Kind::Command);
    let level = if first.remedy.is_some() || !is_mere_text { Level::Warning } else { Level::Note };
    let mut finding = if doubles.len() == 1 {
        Finding::new(level, Reason::LoadedTwice { paths }, message).host(first_host).field(DOUBLE)
    } else {
        Finding::new(
            level,
            Reason::LoadedTwiceByMany { hosts: hosts.clone().cloned().collect(), paths },
            message,
        )
    };
    if level == Level::Warning {
        let way_out = match first.remedy {
            Some(line) => format!("put `{line}` in the config"),
            None => "if you do not use the host that one of these files is for, remove it from `targets`"
                .to_owned(),
        };
        let lossy_names: Vec<String> = hosts.map(|host| format!("{host}.{DOUBLE}")).collect();
        finding =
            finding.help(format!("{way_out}; or accept it with `allow-lossy: [{}]`", lossy_names.join(", ")));
    }
    Some(finding.effect(effect))
}

/// Returns another host's section in a file that is the entry point of this job's host too.
fn section_in_shared_entry_point<'j, 'a>(jobs: &'j [HostJob<'a>], job: &HostJob) -> Option<&'j Piece<'a>> {
    let host = job.context.host;
    let routes = host.table.routes.values().filter(|route| route.kind == Some(Kind::Instructions));
    let entry_points: Vec<String> =
        routes.map(|route| route.destination.path().fill_known(|name| host.output(name))).collect();
    let mut pieces = jobs.iter().flat_map(HostJob::delivered_pieces);
    pieces.find(|piece| entry_points.iter().any(|path| path == piece.path.as_str()))
}

/// Returns the finding for a host that loads `piece`, although the spec is not meant for it.
fn loaded_unintentionally(job: &HostJob, spec: &Spec, piece: &Piece) -> Finding {
    let (host, owner) = (&job.context.host.id, &piece.host.id);
    // An adopted hook ran there before hostmap did.
    let is_new_hook = spec.kind == Kind::Hook && !piece.is_in_place();
    let level = if is_new_hook || job.is_refused() { Level::Warning } else { Level::Note };
    let reason = Reason::LoadedUnintentionally { owner: owner.clone(), kind: spec.kind };
    Finding::new(
        level,
        reason,
        format!("{host} also loads the {} that are written for {owner}", spec.kind.plural()),
    )
    .host(host)
    .field(DOUBLE)
    .effect("it gets this spec, although the spec is excluded or withheld from it")
    .help(format!(
        "turn that off in {host}'s own settings, or accept it with `allow-lossy: [{host}.{DOUBLE}]`"
    ))
}
