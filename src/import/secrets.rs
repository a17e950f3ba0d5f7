//! Keeps literal credentials out of specs, by turning each into a reference to an environment variable.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::assemble::slug;
use super::{Importer, LeaveReason, NativeItem, SpecDraft};
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::base::pattern::Pattern;
use crate::base::secret;
use crate::base::text::replace_in_shell_command;
use crate::base::value::{self, Map, Value};
use crate::model::Kind;
use crate::model::finding::{Code, Finding};
use crate::plan::{self, OwnedPart};
use crate::spec::assets::is_named_like_credentials;

impl<'a> Importer<'a> {
    /// Replaces the credentials in a draft's keys with references, and warns about each of the `items`
    /// that it was made from.
    pub(super) fn replace_credentials(
        &mut self,
        draft: &mut SpecDraft,
        spec_name: &str,
        items: &mut [NativeItem<'a>],
        findings: &mut Vec<Finding>,
    ) -> Result<(), LeaveReason> {
        if self.waivers.keeps_credentials {
            return Ok(());
        }
        let mut replacer = CredentialReplacer {
            spec_name,
            place: ValuePlace::Literal,
            variables: IndexSet::new(),
            credentials: &mut self.credentials,
        };
        let has_shell = !draft.keys.contains_key("args");
        for (key, value) in &mut draft.keys {
            if key == "description" || (draft.kind.has_body() && value.is_string()) {
                continue;
            }
            replacer.place = place_of(draft.kind, key, has_shell, items);
            let original = value.clone();
            replacer.replace_in_value(key, value);
            if *value != original
                && !replacer.place.expands_in(&original)
                && let Some(item) = items.first()
            {
                return Err(LeaveReason::CredentialNeedsLiteral { host: item.host_id().clone() });
            }
        }
        if replacer.variables.is_empty() {
            return Ok(());
        }
        let variables = Vec::from_iter(replacer.variables).join(", ");
        for item in items {
            let Ok(rendering) = self.render(draft, item) else {
                return Err(LeaveReason::CredentialNeedsLiteral { host: item.host_id().clone() });
            };
            let taken_over = Value::from(without_unwritten_keys(&item.fields, &rendering.fields));
            for claim in &mut item.claims {
                if matches!(&claim.part, OwnedPart::Key { at, .. } if *at == item.address) {
                    (claim.part, claim.digest) = plan::key_claim(&item.address, &taken_over);
                }
            }
            findings.push(credential_warning(item, &taken_over, &variables));
        }
        Ok(())
    }

    /// Warns of each shared text and asset that holds a credential, which import has no way to take out.
    pub(super) fn warn_of_copied_credentials(&mut self) {
        let tree = &self.project.tree;
        let mut files = Vec::new();
        for draft in self.proposal.drafts.values() {
            if draft.kind.has_body() && draft.is_changed() && secret::contains_token(&draft.to_text()) {
                files.push(draft.origin.as_ref().map_or(&draft.path, |origin| &origin.path));
            }
        }
        for source in self.proposal.copies.values() {
            let bytes = tree.bytes(source).unwrap_or_default();
            if is_named_like_credentials(source)
                || std::str::from_utf8(&bytes).is_ok_and(secret::contains_token)
            {
                files.push(source);
            }
        }
        let warnings: Vec<Finding> = files.into_iter().map(credential_copied).collect();
        self.proposal.findings.extend(warnings);
    }
}

fn credential_copied(file: &ProjectPath) -> Finding {
    Finding::warning(Code::LiteralSecret, format!("`{file}` looks like it holds a credential"))
        .at(file)
        .effect("it is copied as it is, for git to commit")
        .help("take the credential out of the copies before you commit")
}

/// What expands a reference in the value of one key.
#[derive(Clone, Copy)]
enum ValuePlace<'a> {
    /// Sync respells `${NAME}` for each host.
    Portable,
    /// The value goes to one host as it is, which expands this form.
    Native(&'a Pattern),
    /// A POSIX shell runs the value.
    Shell,
    /// Nothing does.
    Literal,
}

impl ValuePlace<'_> {
    /// Returns whether a reference would be expanded wherever it stood in this value.
    fn expands_in(self, value: &Value) -> bool {
        match self {
            Self::Portable | Self::Native(_) => true,
            // A here-document may be quoted as a whole.
            Self::Shell => !value.to_string().contains("<<"),
            Self::Literal => false,
        }
    }
}

/// Returns what expands references under a key. A hook's command has a shell unless it comes with `args`.
fn place_of<'a>(kind: Kind, key: &str, has_shell: bool, items: &[NativeItem<'a>]) -> ValuePlace<'a> {
    match (kind, key) {
        (Kind::Mcp, "command" | "args" | "env" | "cwd" | "url" | "headers") | (Kind::Agent, "mcpServers") => {
            ValuePlace::Portable
        }
        (Kind::Mcp, "headersHelper") => ValuePlace::Shell,
        (Kind::Hook, "command") if has_shell => ValuePlace::Shell,
        (Kind::Mcp | Kind::Agent, _) => {
            native_reference_form(key, items).map_or(ValuePlace::Literal, ValuePlace::Native)
        }
        _ => ValuePlace::Literal,
    }
}

/// Returns how a host spells a reference, if `key` is the `x-<host>` of one of the items' hosts.
fn native_reference_form<'a>(key: &str, items: &[NativeItem<'a>]) -> Option<&'a Pattern> {
    let host = key.strip_prefix("x-")?;
    let reader = items.iter().find(|item| item.host_id().as_str() == host)?.reader;
    reader.host.references(reader.route).plain.as_ref()
}

/// Returns a shell command in which single quotes pause around each of these references, so that it is expanded.
fn outside_single_quotes(command: &str, references: &[String]) -> String {
    replace_in_shell_command(command, |rest, open_quote| {
        if open_quote != Some('\'') {
            return None;
        }
        let reference = references.iter().find(|reference| rest.starts_with(*reference))?;
        Some((format!("'\"{reference}\"'"), &rest[reference.len()..]))
    })
}

/// Returns the native keys without the inner keys that sync would not write. Such a key cannot be given
/// to the host as a reference, so it stays the user's, credential and all.
fn without_unwritten_keys(native: &Map, rendered: &Map) -> Map {
    let mut written = native.clone();
    written.retain(|key, value| {
        let Value::Object(inner) = value else { return true };
        let rendered_inner = rendered.get(key).unwrap_or(&Value::Null);
        inner.retain(|name, _| rendered_inner.get(name).is_some());
        !inner.is_empty()
    });
    written
}

fn credential_warning(item: &NativeItem, taken_over: &Value, variables: &str) -> Finding {
    let host = item.host_id();
    let effect = if value::means_the_same(taken_over, &item.fields.clone().into()) {
        format!("the spec reads it from {variables}, and so will {host} after the next sync")
    } else {
        format!("the spec reads it from {variables}; {host} cannot, so its own copy stays")
    };
    let finding = Finding::warning(Code::LiteralSecret, format!("`{}` holds a credential", item.location()))
        .effect(effect)
        .help(format!(
            "set {variables} in your environment; `--keep-credentials` imports the value as it is"
        ));
    item.locate(finding)
}

/// Replaces the credentials in the values of one spec.
struct CredentialReplacer<'r> {
    /// A variable starts with this name, unless the key above the credential is a variable already.
    spec_name: &'r str,
    /// What expands references in the value at hand.
    place: ValuePlace<'r>,
    /// The variables that this spec has come to refer to.
    variables: IndexSet<String>,
    /// The digest of the credential behind each variable of the whole import.
    credentials: &'r mut HashMap<String, Digest>,
}

impl CredentialReplacer<'_> {
    /// Replaces the credentials anywhere in `value`. The `label` is the key or the flag before the value,
    /// which may be what marks it as a credential.
    fn replace_in_value(&mut self, label: &str, value: &mut Value) {
        match value {
            Value::Object(map) => {
                for (key, inner) in map {
                    self.replace_in_value(key, inner);
                }
            }
            Value::Array(items) => {
                let mut previous_flag = String::new();
                for item in items {
                    let flag = as_flag(item).unwrap_or_default().to_owned();
                    self.replace_in_value(&previous_flag, item);
                    previous_flag = flag;
                }
            }
            Value::String(text) => self.replace_in_text(label, text),
            Value::Number(number)
                if label.contains("PASS") && secret::contains_secret(&format!("{label}: {number}")) =>
            {
                *value = number.to_string().into();
                self.replace_in_value(label, value);
            }
            _ => {}
        }
    }

    fn replace_in_text(&mut self, label: &str, text: &mut String) {
        let separator = if label.starts_with('-') { "" } else { ":" };
        let quoted = Value::from(text.as_str()).to_string();
        let is_labelled_as_credential = !secret::contains_secret(&quoted)
            && secret::contains_secret(&format!("{label}{separator} {quoted}"));
        if !is_labelled_as_credential && !secret::contains_secret(text) {
            return;
        }
        let variable = self.preferred_variable(label);
        *text = if let Some(scheme) = authorization_scheme(text) {
            format!("{scheme} {}", self.reference_to(text, &variable))
        } else if is_variable_name(label) || !secret::contains_secret(text) {
            self.reference_to(text, &variable)
        } else {
            self.replace_inside(text, &variable)
        };
        if matches!(self.place, ValuePlace::Shell) {
            let references: Vec<String> = self.variables.iter().map(|name| format!("${{{name}}}")).collect();
            *text = outside_single_quotes(text, &references);
        }
    }

    /// Returns a text with each credential inside it replaced.
    fn replace_inside(&mut self, text: &str, variable: &str) -> String {
        let is_command = matches!(self.place, ValuePlace::Shell);
        let replaced = secret::replace(text, &mut |found| {
            if is_command && is_wording_of_command(text, found) {
                found.to_owned()
            } else {
                self.reference_to(found, variable)
            }
        });
        replaced.into_owned()
    }

    /// Returns the best name for the variable of a credential with this label.
    fn preferred_variable(&self, label: &str) -> String {
        if is_variable_name(label) {
            return label.to_owned();
        }
        let is_generic =
            label.len() <= 2 || matches!(label.to_lowercase().as_str(), "authorization" | "url" | "command");
        let suffix = if is_generic { "token" } else { label };
        to_variable_name(&format!("{} {suffix}", self.spec_name))
    }

    /// Gives a credential a variable, and returns the reference to it. The variable is `preferred`,
    /// unless that stands for another credential already.
    fn reference_to(&mut self, credential: &str, preferred: &str) -> String {
        let digest = Digest::of(credential);
        let prefixed = to_variable_name(&format!("{} {preferred}", self.spec_name));
        let numbered = (2..).map(|number| format!("{preferred}_{number}"));
        let mut candidates = [preferred.to_owned(), prefixed].into_iter().chain(numbered);
        let variable = candidates
            .find(|name| self.credentials.get(name).is_none_or(|other| *other == digest))
            .unwrap_or_default();
        let reference = match self.place {
            ValuePlace::Native(form) => form.fill_with(&[("name", &variable)]),
            _ => format!("${{{variable}}}"),
        };
        self.credentials.insert(variable.clone(), digest);
        self.variables.insert(variable);
        reference
    }
}

/// Returns whether what looks like a credential is a word of a message, as in `echo 'token: missing'`, or the
/// stretch between two quoted arguments.
fn is_wording_of_command(command: &str, found: &str) -> bool {
    found.trim() != found || (secret::is_plain_word(found) && command.contains(&format!(": {found}")))
}

/// Returns the text of an argument such as `--token`, whose value is the next argument.
fn as_flag(argument: &Value) -> Option<&str> {
    argument.as_str().filter(|text| text.starts_with('-') && !text.contains('='))
}

/// Returns the first word of a header's value such as `Bearer abc`.
fn authorization_scheme(text: &str) -> Option<&str> {
    let (scheme, _) = text.split_once(' ')?;
    match scheme.to_lowercase().as_str() {
        "bearer" | "basic" | "token" => Some(scheme),
        _ => None,
    }
}

/// Returns whether a key looks like `API_KEY`.
fn is_variable_name(key: &str) -> bool {
    key.contains(char::is_uppercase)
        && key.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

fn to_variable_name(text: &str) -> String {
    let name = slug(text).to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("_{name}") }
}
