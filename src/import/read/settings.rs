//! Reads permission rules, the model and the effort into one settings spec for each host.

use std::collections::HashSet;

use super::found_entries::{FoundEntries, FoundValue};
use crate::base::value::{self, Map};
use crate::import::{ImportMode, Importer, SpecDraft};
use crate::model::finding::{Code, Finding, Level};
use crate::model::{HostId, Kind};
use crate::plan::Claim;
use crate::spec::Spec;
use crate::translate::Refusals;

/// The keys that lead to a settings spec's `allow` rules.
const ALLOW_RULES: [&str; 2] = ["permissions", "allow"];

impl<'a> Importer<'a> {
    /// Adds what one settings route finds to the host's settings spec, and takes it out of `unread`.
    pub(crate) fn read_settings(&mut self, entries: &FoundEntries, unread: &mut Map) {
        let (host, route) = (&entries.reader.host.id, entries.reader.route);
        let Some(path) = self.project.config.spec_path(Kind::Settings, &self.name_in_layer(host.as_str()))
        else {
            return;
        };
        let mut draft = self.draft_at(&path).unwrap_or_else(|| SpecDraft::new(Kind::Settings, path));
        let keys_before = draft.keys.clone();
        let mut claims = Vec::new();
        if route.permissions.is_none() {
            for found in &entries.values {
                claims.extend(self.read_single_setting(&mut draft, entries, found, unread));
            }
        } else if let Some(entry) = route.destination.entry() {
            if entry.first_match {
                for found in &entries.values {
                    claims.extend(self.read_first_match_list(&mut draft, entries, found, unread));
                }
            } else if route.has_plain_rules(entry) {
                claims = self.read_permission_rules(&mut draft, entries, unread);
            } else if !entry.ordered {
                claims = self.read_composed_rules(&mut draft, entries, &entry.at, unread);
            }
            self.report_removed_rules(entries);
        }
        if claims.is_empty() {
            return;
        }
        self.proposal.claims.extend(claims);
        self.keep_allow_rules_apart(&mut draft, entries);
        if draft.keys != keys_before {
            self.limit_if_refused_elsewhere(&mut draft, host);
            self.record_source(&mut draft, entries.reader, &entries.file.path);
            self.save_draft(draft);
        }
    }

    /// Moves the `allow` rules that import has added to a draft into a spec for their host alone.
    ///
    /// The same words may grant much more on another host, so they go there only if someone asks for that.
    fn keep_allow_rules_apart(&mut self, draft: &mut SpecDraft, entries: &FoundEntries) {
        let host = &entries.reader.host.id;
        let Some(path) =
            self.project.config.spec_path(Kind::Settings, &self.name_in_layer(&format!("{host}-allow")))
        else {
            return;
        };
        let earlier =
            self.spec_at(&draft.path).map(|spec| SpecDraft::from_spec(spec).keys).unwrap_or_default();
        let shared_rules = value::strings(value::get(&earlier, &ALLOW_RULES));
        let mut new_rules = value::strings(value::get(&draft.keys, &ALLOW_RULES));
        let known: HashSet<&String> = shared_rules.iter().collect();
        new_rules.retain(|rule| !known.contains(rule));
        if new_rules.is_empty() || self.mode == ImportMode::Convert {
            return;
        }
        if shared_rules.is_empty() {
            value::remove(&mut draft.keys, &ALLOW_RULES);
        } else {
            value::set(&mut draft.keys, &ALLOW_RULES, shared_rules.into());
        }
        let mut own = self.draft_at(&path).unwrap_or_else(|| SpecDraft::new(Kind::Settings, path));
        if own.keys.is_empty() {
            own.limit_to(host);
        }
        let rules = [value::strings(value::get(&own.keys, &ALLOW_RULES)), new_rules].concat();
        value::set(&mut own.keys, &ALLOW_RULES, rules.into());
        self.record_source(&mut own, entries.reader, &entries.file.path);
        self.save_draft(own);
    }

    /// Reads one value, such as the model. Returns the claim on it if it is new or edited.
    fn read_single_setting(
        &mut self,
        host_draft: &mut SpecDraft,
        entries: &FoundEntries,
        found: &FoundValue,
        unread: &mut Map,
    ) -> Option<Claim> {
        let FoundValue { address, value, .. } = found;
        let field = entries.reader.route.value.as_ref()?.from.as_ref()?;
        if !value.is_string() {
            return None;
        }
        value::remove(unread, address)?;
        let claim = entries.key_claim(address, value);
        if entries.is_planned(address, value) || self.was_claimed(&claim) {
            return None;
        }
        // An edit goes to the spec that set the value.
        let draft = match self.spec_that_sets(entries, address) {
            Some(spec) if spec.path != host_draft.path => {
                self.proposal.drafts.entry(spec.path.clone()).or_insert_with(|| SpecDraft::from_spec(spec))
            }
            _ => host_draft,
        };
        draft.set_for_host(field, &entries.reader.host.id, (*value).clone());
        Some(claim)
    }

    fn spec_that_sets(&self, entries: &FoundEntries, address: &[String]) -> Option<&'a Spec> {
        let entry = entries.planned.iter().find(|entry| entry.keys == address)?;
        self.spec_at(entry.spec.as_ref()?).filter(|spec| !self.would_publish(spec))
    }

    /// Limits the settings to `host` if another target cannot express one of their `deny` rules, which
    /// would make every sync fail.
    fn limit_if_refused_elsewhere(&mut self, draft: &mut SpecDraft, host: &HostId) {
        if matches!(self.mode, ImportMode::Convert | ImportMode::Adopt) {
            return;
        }
        let Ok(spec) = draft.to_spec(self.project) else { return };
        let mut findings = Vec::new();
        self.renderer.artifacts(&spec, Refusals::Enforce, &mut findings);
        let Some(refusal) = findings.iter().find(|finding| finding.level == Level::Refusal) else { return };
        let Some(other) = &refusal.host else { return };
        draft.limit_to(host);
        let message =
            format!("the settings apply only to {host}, since {other} cannot express their `deny` rules");
        let finding = Finding::note(Code::HostOnly, message).host(host).at(&draft.path).help(
            "to share them, replace `target` with a `targets` list of the hosts that support those rules",
        );
        self.proposal.findings.push(finding);
    }
}
