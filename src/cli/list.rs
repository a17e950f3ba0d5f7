//! `hostmap list`

use super::{Session, Verdict};
use crate::finding::Level;
use crate::report::{columns, printable};
use crate::value::Value;

pub fn run(session: &mut Session) -> Option<Verdict> {
    let project = session.project(&[])?;
    session.report.findings.retain(|finding| finding.level == Level::Error);
    let mut entries: Vec<Value> = Vec::new();
    for spec in &project.specs {
        let hosts: Vec<_> =
            project.hosts.iter().map(|host| &host.id).filter(|id| spec.filter.admits(id)).collect();
        entries.push(
            serde_json::json!({ "kind": spec.kind, "name": spec.name, "path": spec.path, "hosts": hosts }),
        );
    }
    let rows: Vec<_> = project
        .specs
        .iter()
        .map(|spec| [spec.kind.to_string(), spec.name.clone(), spec.path.to_string()])
        .collect();
    session.report.output(&printable(&columns(&rows)));
    if entries.is_empty() {
        session.report.say("There are no specs yet. Write one with `hostmap new KIND NAME`.");
    }
    session.report.data("entries", entries);
    Some(Verdict::Pass)
}
