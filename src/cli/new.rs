//! `hostmap new`

use super::{Session, Verdict};
use crate::apply::Writer;
use crate::finding::{Code, Fallible, Finding};
use crate::path::ProjectPath;
use crate::project::Project;
use crate::spec::Kind;

#[derive(clap::Args)]
pub struct Args {
    kind: Kind,
    /// Lower-case letters, digits and hyphens. A command may have a group, as in `db:reset`
    #[arg(default_value_if("kind", "instructions", "instructions"), required_if_eq_any = [
        ("kind", "rule"), ("kind", "agent"), ("kind", "skill"), ("kind", "command"),
        ("kind", "hook"), ("kind", "mcp"), ("kind", "settings"), ("kind", "ignore"),
        ("kind", "review"), ("kind", "environment"),
    ])]
    name: Option<String>,
}

pub fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    let project = session.project(&[])?;
    // Faults in other specs do not stand in the way of a new one.
    session.report.findings.clear();
    let path = session.check(create(&project, args.kind, args.name.as_deref().unwrap_or_default()))?;
    session.report.data("path", path.as_str());
    session.report.say(format!("Wrote {path}. Fill it in, then run `hostmap sync`."));
    Some(Verdict::Pass)
}

fn create(project: &Project, kind: Kind, name: &str) -> Fallible<ProjectPath> {
    let is_slug = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
    };
    let parts: Vec<&str> = if kind == Kind::Command { name.split([':', '/']).collect() } else { vec![name] };
    let path = project
        .config
        .spec_path(kind, &parts.join("/"))
        .filter(|path| parts.iter().all(|part| is_slug(part)) && path.unportable_part().is_none());
    let path = path.ok_or_else(|| {
        let finding =
            Finding::error(Code::InvalidSpec, format!("`{name}` is not a name that every host takes"));
        finding.help("use lower-case letters, digits and hyphens")
    })?;
    let namesake = project
        .specs
        .iter()
        .find(|spec| spec.kind == kind && spec.name.eq_ignore_ascii_case(&parts.join(":")));
    if let Some(taken) = namesake.map(|spec| &spec.path).or(project.tree.exists(&path).then_some(&path)) {
        return Err(Finding::error(Code::Exists, format!("`{taken}` exists already"))
            .at(taken)
            .help("edit it, or choose another name")
            .into());
    }
    let text = project
        .templates
        .render(&format!("new/{kind}.{}", path.extension()), &serde_json::json!({ "name": name }))?;
    Writer::unlocked(&project.tree).write(&path, text.as_bytes())?;
    Ok(path)
}
