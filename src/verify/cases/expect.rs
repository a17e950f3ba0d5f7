//! Compares what a step of a case expects with what its command did.

use indexmap::IndexMap;
use serde::Deserialize;
use similar::TextDiff;

use super::CommandResult;
use crate::base::path::ProjectPath;
use crate::base::value::{self, Map, Value};
use crate::format::yaml::YamlStyle;
use crate::format::{Format, Source, header, markdown, meaning, yaml};
use crate::model::finding::{Code, Finding, Level, Reason};
use crate::model::layout::FOLDER;
use crate::model::{HostId, Kind};
use crate::spec::{self, NATIVE_FILES};
use crate::tree::Tree;

/// The `expect` key of a step.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct StepExpectation {
    /// The exit code. Only whether it is 0 counts.
    exit: u8,
    /// What each file must hold. `None` means that nothing may be at that path.
    files: IndexMap<ProjectPath, Option<ExpectedFile>>,
    /// The findings that the command must make. Any other above a note fails the step.
    findings: Vec<ExpectedFinding>,
}

/// What a file must hold.
#[derive(Deserialize)]
#[serde(untagged)]
enum ExpectedFile {
    /// The file must mean the same as this text, apart from its generated header.
    Text(String),
    Parts(ExpectedParts),
}

/// What some parts of a file must be.
#[derive(Deserialize)]
struct ExpectedParts {
    /// All the keys of the file, or of its frontmatter.
    fields: Option<Map>,
    /// The text after the frontmatter and the header.
    body: Option<String>,
    /// The texts that must occur in the file.
    #[serde(default)]
    has: Vec<String>,
    /// The texts that must not occur in the file.
    #[serde(default)]
    lacks: Vec<String>,
}

/// A pattern for a finding. A key that is left out matches anything.
#[derive(Debug, Deserialize)]
struct ExpectedFinding {
    code: Code,
    level: Option<Level>,
    host: Option<HostId>,
    field: Option<String>,
    line: Option<usize>,
    /// A text that the message, the effect or the help must contain.
    says: Option<String>,
}

impl StepExpectation {
    /// Describes each way in which the command's result, or the project after it, is not as expected.
    pub(super) fn mismatches(&self, tree: &Tree, result: &CommandResult) -> Vec<String> {
        let mut mismatches = Vec::new();
        if result.is_success != (self.exit == 0) {
            mismatches.push(format!("expected exit code {}", self.exit));
        }
        mismatches.extend(self.finding_mismatches(&result.findings));
        mismatches.extend(self.file_mismatches(tree));
        mismatches
    }

    fn finding_mismatches(&self, findings: &[Finding]) -> Vec<String> {
        let mut mismatches = Vec::new();
        for expected in &self.findings {
            if findings.iter().any(|finding| expected.matches(finding)) {
                continue;
            }
            let mut mismatch = format!("no `{}` finding fits", expected.code);
            for similar in findings.iter().filter(|finding| finding.code == expected.code) {
                mismatch += &format!("\n  but there is {}", describe(similar));
            }
            mismatches.push(mismatch);
        }
        // A case seldom has any source files, so the folder of a scope need not be there.
        for finding in
            findings.iter().filter(|finding| !matches!(finding.reason, Reason::ScopeFolderMissing { .. }))
        {
            if finding.level > Level::Note && !self.findings.iter().any(|expected| expected.matches(finding))
            {
                mismatches.push(format!("unexpected {}", describe(finding)));
            }
        }
        mismatches
    }

    fn file_mismatches(&self, tree: &Tree) -> Vec<String> {
        let mut mismatches = Vec::new();
        for (path, expected) in &self.files {
            let Some(expected) = expected else {
                if tree.exists(path) {
                    mismatches.push(format!("`{path}` should not exist"));
                }
                continue;
            };
            let Ok(Some(source)) = tree.source(path) else {
                mismatches.push(format!("`{path}` is missing"));
                continue;
            };
            let source =
                if expected.mentions(NATIVE_FILES) { source } else { without_native_files(path, source) };
            for mismatch in expected.mismatches(path, &source) {
                mismatches.push(format!("`{path}` {mismatch}"));
            }
        }
        mismatches
    }
}

impl ExpectedFinding {
    fn matches(&self, finding: &Finding) -> bool {
        let line = finding.place.as_ref().and_then(|place| place.span.as_ref()).map(|span| span.line);
        self.code == finding.code
            && self.level.is_none_or(|level| level == finding.level)
            && (self.host.is_none() || self.host == finding.host)
            && (self.field.is_none() || self.field.as_deref() == finding.field.as_deref())
            && (self.line.is_none() || self.line == line)
            && self.says.as_ref().is_none_or(|text| wording(finding).contains(text))
    }
}

impl ExpectedFile {
    fn mentions(&self, key: &str) -> bool {
        match self {
            Self::Text(text) => text.contains(key),
            Self::Parts(parts) => {
                parts.fields.as_ref().is_some_and(|fields| fields.contains_key(key))
                    || parts.has.iter().chain(&parts.lacks).any(|text| text.contains(key))
            }
        }
    }

    fn mismatches(&self, path: &ProjectPath, source: &Source) -> Vec<String> {
        match self {
            Self::Parts(parts) => parts.mismatches(path, source),
            Self::Text(expected) => {
                let expected = without_header(expected);
                let actual = without_header(&source.text);
                if meaning::is_same(path, expected.as_bytes(), actual.as_bytes()) {
                    return Vec::new();
                }
                vec![describe_difference(&expected, &actual)]
            }
        }
    }
}

impl ExpectedParts {
    fn mismatches(&self, path: &ProjectPath, source: &Source) -> Vec<String> {
        let text = source.text.as_str();
        let (frontmatter, body) = markdown::split(text).unwrap_or(("", text));
        let mut mismatches = Vec::new();
        if let Some(expected) = &self.fields {
            let actual = match Format::from_path(path) {
                Format::Markdown => yaml::parse_map(frontmatter).map_err(|error| error.detail),
                format => format.parse(source).map_err(|finding| wording(&finding)),
            };
            match actual {
                Ok(actual) => mismatches.extend(fields_mismatch(expected.clone(), actual)),
                Err(why) => mismatches.push(format!("does not parse: {why}")),
            }
        }
        let body = header::strip(body);
        if let Some(expected) = &self.body
            && meaning::trim_lines(expected) != meaning::trim_lines(body)
        {
            mismatches.push(describe_difference(expected, body));
        }
        for part in self.has.iter().filter(|part| !text.contains(*part)) {
            mismatches.push(format!("lacks {part:?}:\n{text}"));
        }
        for part in self.lacks.iter().filter(|part| text.contains(*part)) {
            mismatches.push(format!("should not have {part:?}"));
        }
        mismatches
    }
}

/// Removes the key `native-files` from a spec, so that a case which is about its other keys need not list it.
fn without_native_files(path: &ProjectPath, source: Source) -> Source {
    let is_markdown = Format::from_path(path) == Format::Markdown;
    let kind = if is_markdown { Kind::Rule } else { Kind::Mcp };
    let Ok(document) = spec::parse(kind, &source) else { return source };
    let mut fields = document.fields.clone();
    if path.first_part() != FOLDER || fields.shift_remove(NATIVE_FILES).is_none() {
        return source;
    }
    let text = if is_markdown {
        markdown::edit(&source.text, &document, &fields, &document.body, &|_| YamlStyle::Auto)
    } else {
        markdown::edit_keys(&source.text, &document.fields, &fields, &|_| YamlStyle::Auto)
    };
    Source::new(source.name, text)
}

/// Describes how two maps differ, whatever the order of their keys.
fn fields_mismatch(expected: Map, actual: Map) -> Option<String> {
    let expected = format!("{:#}", value::canonical(&Value::from(expected)));
    let actual = format!("{:#}", value::canonical(&Value::from(actual)));
    if expected == actual { None } else { Some(describe_difference(&expected, &actual)) }
}

/// Returns a finding's message, effect and help on one line.
fn wording(finding: &Finding) -> String {
    let mut parts = vec![finding.message.as_str()];
    parts.extend(finding.effect.as_deref());
    parts.extend(finding.help.as_deref());
    parts.join("; ")
}

fn describe(finding: &Finding) -> String {
    format!("{}[{}] {}", finding.level, finding.code, wording(finding))
}

fn describe_difference(expected: &str, actual: &str) -> String {
    let expected = meaning::trim_lines(expected) + "\n";
    let actual = meaning::trim_lines(actual) + "\n";
    let diff = TextDiff::from_lines(&expected, &actual);
    format!("differs:\n{}", diff.unified_diff().header("expected", "actual")).trim_end().to_owned()
}

/// Removes the generated header, and the blank line after it.
fn without_header(text: &str) -> String {
    match text.lines().find(|line| header::generator_of_line(line).is_some()) {
        Some(line) => text.replacen(&format!("{line}\n\n"), "", 1).replacen(&format!("{line}\n"), "", 1),
        None => text.to_owned(),
    }
}
