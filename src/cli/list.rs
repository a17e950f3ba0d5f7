//! `hostmap list`

use super::{Session, Verdict};
use crate::finding::Level;
use crate::report::printable;
use crate::spec::Spec;
use crate::value::Value;

pub fn run(session: &mut Session) -> Option<Verdict> {
    let project = session.project(&[])?;
    session.report.findings.retain(|finding| finding.level == Level::Error);
    let width = |text: fn(&Spec) -> String| {
        project.specs.iter().map(|spec| text(spec).chars().count()).max().unwrap_or(0)
    };
    let (kinds, names) = (width(|spec| spec.kind.to_string()), width(|spec| spec.name.clone()));
    let mut entries: Vec<Value> = Vec::new();
    for spec in &project.specs {
        let hosts: Vec<_> =
            project.hosts.iter().map(|host| &host.id).filter(|id| spec.filter.admits(id)).collect();
        entries.push(
            serde_json::json!({ "kind": spec.kind, "name": spec.name, "path": spec.path, "hosts": hosts }),
        );
        session.report.output(&printable(&format!(
            "{:kinds$}  {:names$}  {}\n",
            spec.kind.to_string(),
            spec.name,
            spec.path
        )));
    }
    if entries.is_empty() {
        session.report.say("There are no specs yet. Write one with `hostmap new KIND NAME`.");
    }
    session.report.data("entries", entries);
    Some(Verdict::Pass)
}
