//! Works out which hosts are to get which specs, and the edits that say so.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use indexmap::IndexSet;

use crate::base::path::ProjectPath;
use crate::base::value::Value;
use crate::format::meaning::distinct_lines;
use crate::import::{self, ImportProposal, SpecDraft};
use crate::model::finding::{Fallible, Finding};
use crate::model::{HostId, Kind, Layer};
use crate::plan::{Backup, Change};
use crate::project::Project;
use crate::spec::Spec;
use crate::table::Host;
use crate::translate;

/// A host has a text already if this many tenths of its lines are in one spec that the host gets.
const TENTHS_FOR_SAME_TEXT: usize = 8;

/// The specs that the user wants to share.
pub(super) enum Selection<'a> {
    /// All that `adopt` holds back, as far as that is safe.
    All,
    Named(HashSet<&'a ProjectPath>),
}

/// The hosts that are to get one spec.
pub(super) struct Grant<'a> {
    pub spec: &'a Spec,
    pub hosts: Vec<HostId>,
    /// The hosts that give up their native file, because a shared file now holds its text.
    pub leave_own_file: Vec<HostId>,
}

/// A spec that one host does not get.
pub(crate) struct NotShared {
    pub kind: Kind,
    pub name: String,
    pub host: HostId,
    pub reason: NotSharedReason,
}

/// Why a spec is not shared with a host. It is displayed after the spec and the host.
#[derive(Clone, PartialEq, Eq, Hash, strum::AsRefStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum NotSharedReason {
    AllowRules,
    OwnHook {
        owner: HostId,
    },
    OwnEnvironment,
    /// The host gets nearly the same text from this other spec.
    HasSameText {
        other: ProjectPath,
    },
    /// This is the message of the finding.
    Refused {
        because: String,
    },
    Unsupported,
    PastLimit,
    FileInTheWay {
        path: ProjectPath,
    },
}

impl fmt::Display for NotSharedReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AllowRules => {
                write!(f, "allow rules can grant more on another host; name the spec to share them")
            }
            Self::OwnHook { owner } => write!(f, "the hook's command reads {owner}'s own input"),
            Self::OwnEnvironment => {
                write!(f, "an environment can replace another; name the spec to share it")
            }
            Self::HasSameText { other } => write!(f, "`{other}` gives nearly the same text already"),
            Self::Refused { because } => write!(f, "{because}"),
            Self::Unsupported => write!(f, "there is no place for it in that host's files"),
            Self::PastLimit => {
                write!(f, "the host would stop reading before the end; give a rule globs, or make it a skill")
            }
            Self::FileInTheWay { path } => write!(f, "`{path}` is in the way"),
        }
    }
}

/// Who is to get what.
pub(super) struct SharePlan<'a> {
    project: &'a Project,
    pub selection: Selection<'a>,
    /// One grant for each of the team's specs, most of them empty.
    pub grants: Vec<Grant<'a>>,
    pub not_shared: Vec<NotShared>,
    /// The hosts that become targets.
    new_targets: Vec<HostId>,
}

impl<'a> SharePlan<'a> {
    /// Plans to give the selected specs to each of `hosts` that lacks them.
    pub(super) fn new(project: &'a Project, selection: Selection<'a>, hosts: &IndexSet<HostId>) -> Self {
        let new_targets = hosts.iter().filter(|id| project.host(id).is_none()).cloned().collect();
        let mut plan = Self { project, selection, grants: Vec::new(), not_shared: Vec::new(), new_targets };
        let texts = KnownTexts::new(project);
        for spec in project.specs.iter().filter(|spec| spec.layer == Layer::Project) {
            let mut grant = Grant { spec, hosts: Vec::new(), leave_own_file: Vec::new() };
            for host in hosts.iter().filter(|host| plan.is_wanted(spec, host)).collect::<Vec<_>>() {
                match plan.reason_against(spec, host, &texts) {
                    Some(reason) => plan.leave_out(spec, host, reason),
                    None => grant.hosts.push(host.clone()),
                }
            }
            plan.grants.push(grant);
        }
        plan
    }

    /// Takes a host out of a spec's grant again, and records why.
    pub(super) fn take_back(&mut self, spec: &Spec, host: &HostId, reason: NotSharedReason) {
        if let Some(grant) = self.grants.iter_mut().find(|grant| grant.spec.path == spec.path) {
            grant.hosts.retain(|other| other != host);
        }
        self.leave_out(spec, host, reason);
    }

    /// Records why a host does not get a spec.
    fn leave_out(&mut self, spec: &Spec, host: &HostId, reason: NotSharedReason) {
        self.not_shared.push(NotShared {
            kind: spec.kind,
            name: spec.name.clone(),
            host: host.clone(),
            reason,
        });
    }

    /// Returns whether the user asks for a host to get a spec that it does not have yet.
    fn is_wanted(&self, spec: &Spec, id: &HostId) -> bool {
        let is_held_back = spec.adoption.not_shared_with.contains(id);
        let has_it = match self.project.host(id) {
            Some(host) => {
                (spec.filter.admits(id) && !is_held_back)
                    || (!spec.filter.admits(id)
                        && translate::native_file_loaded_by(&self.project.tree, host, spec).is_some())
            }
            None => false,
        };
        let is_selected = match &self.selection {
            Selection::Named(paths) => paths.contains(&spec.path),
            // Whoever wrote `targets` meant it. Only the limits that `adopt` sets are looked at.
            Selection::All => is_held_back || spec.filter.admits(id) || is_limited_by_adopt(spec),
        };
        is_selected && !has_it
    }

    fn reason_against(&self, spec: &Spec, host: &HostId, texts: &KnownTexts) -> Option<NotSharedReason> {
        let is_own = spec.filter.only.contains(host) || spec.filter.only.is_empty();
        if let Some(owner) =
            self.owner_of_native_hook(spec).filter(|owner| !is_own && !speaks_portably(owner))
        {
            return Some(NotSharedReason::OwnHook { owner: owner.id.clone() });
        }
        if matches!(self.selection, Selection::Named(_)) {
            return None;
        }
        match spec.kind {
            Kind::Settings if !is_own && spec.fields.contains_key("allow") => {
                Some(NotSharedReason::AllowRules)
            }
            Kind::Environment if !is_own => Some(NotSharedReason::OwnEnvironment),
            _ => texts
                .same_text_for(spec, host)
                .map(|other| NotSharedReason::HasSameText { other: other.clone() }),
        }
    }

    /// Returns the one host of a hook that is written in that host's own terms.
    fn owner_of_native_hook(&self, spec: &Spec) -> Option<&'a Host> {
        let [owner] = spec.filter.only.as_slice() else { return None };
        let is_native = spec.kind == Kind::Hook
            && spec.fields.contains_key("event")
            && !spec.fields.contains_key(PROTOCOL);
        if is_native { self.project.host(owner) } else { None }
    }

    /// Returns the changes to the specs and the config.
    pub(super) fn changes(&self) -> Fallible<Vec<Change>> {
        let drafts = self.grants.iter().map(|grant| (grant.spec.path.clone(), self.draft_for(grant)));
        let proposal = ImportProposal { drafts: drafts.collect(), ..ImportProposal::default() };
        let mut changes = proposal.changes(&self.project.tree)?;
        changes.extend(import::config_change_for_targets(
            self.project,
            &self.new_targets.iter().collect(),
            &BTreeSet::new(),
        )?);
        for change in &mut changes {
            change.backup = Backup::None;
        }
        Ok(changes)
    }

    fn draft_for(&self, grant: &Grant) -> SpecDraft {
        let spec = grant.spec;
        let mut draft = SpecDraft::from_spec(spec);
        let mut held_back = spec.adoption.not_shared_with.clone();
        held_back.extend(self.new_targets.iter().filter(|host| spec.filter.admits(host)).cloned());
        held_back.retain(|host| !grant.hosts.contains(host));
        if held_back != spec.adoption.not_shared_with {
            draft.set_not_shared_with(held_back);
        }
        if !grant.leave_own_file.is_empty() {
            let mut files = spec.adoption.files.clone();
            files.retain(|file| !grant.leave_own_file.contains(&file.host));
            draft.set_native_files(&files);
        }
        if !spec.filter.only.is_empty() && grant.hosts.iter().any(|host| !spec.filter.only.contains(host)) {
            let hosts: IndexSet<&HostId> = spec.filter.only.iter().chain(&grant.hosts).collect();
            draft.keys.shift_remove("target");
            draft.keys.insert("targets".to_owned(), hosts.iter().map(|host| host.as_str()).collect());
            if self.owner_of_native_hook(spec).is_some() && runs_command(spec) {
                draft.keys.insert(PROTOCOL.to_owned(), "portable".into());
            }
        }
        self.remove_exclusions(&mut draft, grant);
        draft
    }

    fn remove_exclusions(&self, draft: &mut SpecDraft, grant: &Grant) {
        let spec = grant.spec;
        let mut excluded = spec.filter.except.clone();
        excluded.retain(|host| !spec.adoption.not_shared_with.contains(host));
        if !excluded.iter().any(|host| grant.hosts.contains(host)) {
            return;
        }
        excluded.retain(|host| !grant.hosts.contains(host));
        draft.keys.shift_remove("target-exclude");
        if excluded.is_empty() {
            draft.keys.shift_remove("targets-exclude");
        } else {
            draft
                .keys
                .insert("targets-exclude".to_owned(), excluded.iter().map(HostId::as_str).collect::<Value>());
        }
    }
}

/// The key with which a hook asks for its input and its answers to be translated.
const PROTOCOL: &str = "protocol";

/// Returns whether a host's hooks get the input, and give the answers, of the portable protocol.
fn speaks_portably(host: &Host) -> bool {
    host.table.dialect.as_ref().is_some_and(|dialect| dialect.portable)
}

/// Returns whether a hook runs a command, since no other type of hook can be portable.
fn runs_command(hook: &Spec) -> bool {
    hook.fields.get("type").is_none_or(|hook_type| hook_type == "command")
}

/// Returns whether a spec is one of those that `adopt` limits to the host that it came from.
fn is_limited_by_adopt(spec: &Spec) -> bool {
    matches!(spec.kind, Kind::Hook | Kind::Settings | Kind::Environment)
        && !spec.filter.only.is_empty()
        && !spec.adoption.files.is_empty()
}

/// The lines of each text that a host may load without being asked to.
struct KnownTexts<'a>(Vec<(&'a Spec, HashSet<&'a str>)>);

impl<'a> KnownTexts<'a> {
    fn new(project: &'a Project) -> Self {
        let texts = project.specs.iter().filter(|spec| matches!(spec.kind, Kind::Instructions | Kind::Rule));
        Self(texts.map(|spec| (spec, distinct_lines(&spec.body))).collect())
    }

    /// Returns another spec that gives a host most of the lines of `spec`, in the same folders.
    fn same_text_for(&self, spec: &Spec, host: &HostId) -> Option<&'a ProjectPath> {
        let (_, lines) = self.0.iter().find(|(known, lines)| known.path == spec.path && !lines.is_empty())?;
        let mut others = self.0.iter().filter(|(other, _)| {
            other.path != spec.path
                && other.adoption.has_file_for(host)
                && other.fields.get("scope") == spec.fields.get("scope")
        });
        let (other, _) = others.find(|(_, known)| {
            lines.intersection(known).count() * 10 >= lines.len() * TENTHS_FOR_SAME_TEXT
        })?;
        Some(&other.path)
    }
}

/// Returns the reason for a finding that keeps a spec from a host.
pub(super) fn refusal(finding: &Finding) -> NotSharedReason {
    NotSharedReason::Refused { because: finding.message.to_string() }
}
