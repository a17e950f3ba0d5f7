//! What must hold for any input to the parsers that we wrote. `fuzz/` feeds these functions, and so does the
//! test here.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use crate::base::path::ProjectPath;
use crate::base::value;
use crate::bundle::{self, PluginPlace};
use crate::format::{Source, markdown, yaml};
use crate::guard::{self, DenyRule};
pub use crate::hook::fuzz::{hook_input, patch};
use crate::model::finding::has_error;
use crate::model::{Kind, Layout};
use crate::pack::{self, PackLock};
use crate::plan;
use crate::spec;
use crate::translate::{self, tokens};
use crate::tree::{FileContents, Tree};

/// The files of a source, apart from the manifest that is tried.
const SOURCE_FILES: [(&str, &str); 6] = [
    ("agents/a.md", "---\ndescription: A\n---\nA.\n"),
    ("commands/a.md", "A.\n"),
    ("run.sh", "true\n"),
    ("skills/a/SKILL.md", "---\ndescription: A\n---\nA.\n"),
    ("kit/plugin.json", r#"{ "name": "kit" }"#),
    ("kit/commands/b.md", "B.\n"),
];

/// Checks that recovery never panics, that each key it reads has a place in the text, and that the keys
/// print as frontmatter that reads back the same.
pub fn frontmatter(text: &str) {
    assert!(yaml::readers_agree(text));
    let source = Source::new("a.md", format!("---\n{text}\n---\nBody.\n"));
    let Ok(document) = spec::parse(Kind::Agent, &source) else {
        return;
    };
    for key in document.fields.keys() {
        let span = source.at_item(&[key], "a").span;
        assert!(span.is_some_and(|span| source.text.get(span.range.clone()).is_some()), "{key}");
    }
    let printed = yaml::print(&document.fields, &|_| yaml::YamlStyle::Auto);
    let (reread, _) = markdown::parse_leniently(&printed, &|_| false).unwrap_or_default();
    assert!(value::means_the_same(&reread.into(), &document.fields.into()), "{printed}");
}

/// Checks that fences lose nothing but their markers, and that a reader of every fence gets no more than that.
pub fn fences(text: &str) {
    let whole: String = spec::split_at_fences(text).iter().map(|segment| segment.text).collect();
    let mut kept = whole.lines().peekable();
    for line in text.lines() {
        assert!(kept.next_if_eq(&line).is_some() || line.starts_with("::"), "{line:?} is lost");
    }
    assert!(spec::text_for_hosts(text, &|_| true).len() <= whole.len());
}

/// Checks that the tokens of a body are in order, do not overlap, and start and end between characters.
pub fn body(text: &str) {
    let mut end_of_last = 0;
    for (range, _) in tokens::scan(text, Kind::Command, &|path| path.len() % 2 == 0) {
        assert!(end_of_last <= range.start && text.get(range.clone()).is_some(), "{range:?}");
        end_of_last = range.end;
    }
    assert!(tokens::find_hostmap_syntax(text).into_iter().all(|offset| text.is_char_boundary(offset)));
}

/// Checks that normalising a permission rule twice changes nothing more, and that no ignore pattern or
/// protected path causes a panic.
pub fn permissions(text: &str) {
    let normal = translate::normal_form(text);
    assert_eq!(translate::normal_form(&normal), normal);
    translate::exercise_permissions(text);
}

/// Checks that what is read from a lock prints as a lock that reads back the same, and undamaged.
pub fn lock(text: &str) {
    assert!(plan::lock_round_trips(text));
}

/// Checks that the deny hook finds a command on the first line of a script, whatever follows, since a shell would
/// have run it by then.
pub fn shell(text: &str) {
    let rules = [DenyRule::parse("Bash(touch *)").unwrap()];
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": format!("touch a\n{text}") } });
    let call = serde_json::from_value(call).unwrap();
    assert!(guard::find_denial(&rules, &call, Path::new("/project")).is_some());
}

/// Checks that a plugin lies in its source, and becomes either an error or specs that parse.
///
/// The first line of the text is the path of a manifest or a marketplace, and the rest is its contents.
pub fn manifest(text: &str) {
    let (path, contents) = text.split_once('\n').unwrap_or_default();
    if !path.ends_with(".json") || ProjectPath::new(path).is_err() {
        return;
    }
    let source = tree_of(SOURCE_FILES.into_iter().chain([(path, contents)]));
    for plugin in bundle::find_plugins(&source, &ProjectPath::root(), &mut Vec::new()).iter().take(2) {
        if let PluginPlace::Folder(folder) = &plugin.place {
            assert!(source.is_folder(folder), "{folder}");
        }
        let mut findings = Vec::new();
        let read = bundle::read(&source, plugin, &Layout::Native.path("packs/kit"), &mut findings);
        assert_eq!(read.is_none(), has_error(&findings), "{findings:?}");
        for (path, file) in read.into_iter().flat_map(|contents| contents.files) {
            if let Some(kind) = Kind::in_folders().find(|kind| kind.folder() == path.parent_str()) {
                let spec = Source::decode(&path, &file.bytes).unwrap();
                assert!(spec::parse(kind, &spec).is_ok(), "{path}: {}", spec.text);
            }
        }
    }
}

/// Checks that a lock of packs prints as one that reads back the same, that each pack stays in a folder of its own,
/// and that the list of a pack's files gives back any name that a pack may have.
pub fn pack_lock(text: &str) {
    let path = PackLock::path();
    if let Ok(lock) = PackLock::read(&tree_of([(path.as_str(), text)]))
        && let Some(printed) = lock.print()
    {
        assert!(
            PackLock::read(&tree_of([(path.as_str(), printed.as_str())])).as_ref() == Ok(&lock),
            "{printed}"
        );
        for name in lock.packs.keys() {
            assert_eq!(name.folder(Layout::Native).parent(), Layout::Native.path(pack::PACKS_FOLDER));
        }
    }
    if let Ok(name) = ProjectPath::new(text)
        && name.unportable_part().is_none()
    {
        let mut file = FileContents::from_bytes(Vec::new());
        file.executable = true;
        let list = pack::print_digests(&BTreeMap::from([(name.clone(), file)]));
        assert_eq!(Vec::from_iter(pack::executables_in(&list)), [name.as_str()]);
    }
}

fn tree_of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Tree {
    let files =
        files.into_iter().map(|(path, text)| (ProjectPath::new(path).unwrap(), text.as_bytes().into()));
    Tree::in_memory(files)
}

#[cfg(test)]
mod tests {
    /// `fuzz/found.yaml` has each input that has ever broken a target, and a few to start from.
    #[test]
    fn every_saved_input_passes_its_target() {
        let inputs = super::yaml::parse_map(include_str!("../fuzz/found.yaml")).unwrap();
        let targets = [
            ("frontmatter", super::frontmatter as fn(&str)),
            ("fences", super::fences),
            ("body", super::body),
            ("permissions", super::permissions),
            ("lock", super::lock),
            ("hook_input", super::hook_input),
            ("patch", super::patch),
            ("shell", super::shell),
            ("manifest", super::manifest),
            ("pack_lock", super::pack_lock),
        ];
        for (name, target) in targets {
            for input in inputs[name].as_array().unwrap() {
                target(input.as_str().unwrap());
            }
        }
    }
}
