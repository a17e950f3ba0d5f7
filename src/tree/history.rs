//! Asks git what it has stored of files, and why.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::process::{Command, Stdio};

use super::git::{Repository, check_allowed, failure};
use crate::base::path::ProjectPath;
use crate::model::finding::Fallible;

/// The most commits that are searched, among those that change the files in question.
const MAX_SEARCHED_COMMITS: &str = "--max-count=500";
/// The most commits that are named for one version.
const MAX_COMMITS_PER_VERSION: usize = 4;

/// A version of a file that git has stored.
pub(crate) struct FileVersion {
    pub path: ProjectPath,
    /// Git's name for the contents.
    pub object: String,
    /// Whether it is one side of an unresolved merge, rather than what the working tree has.
    pub is_side_of_merge: bool,
    /// Some commits that have this version, the latest first.
    pub commits: Vec<String>,
}

impl Repository {
    /// Returns a git command that fetches nothing, even in a partial clone.
    fn offline_command(&self) -> Command {
        let mut command = self.command();
        command.env("GIT_NO_LAZY_FETCH", "1").args([
            "-c",
            "protocol.allow=never",
            "-c",
            "core.quotePath=false",
        ]);
        command
    }

    /// Runs git with some lines as its input, and returns what it printed, whatever its exit code.
    fn ask(&self, arguments: &[&str], input: &str) -> Fallible<String> {
        check_allowed()?;
        let mut command = self.offline_command();
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(failure)?;
        let stdin = child.stdin.take();
        // Git answers while it reads, so one thread that did both would block on a full pipe.
        let output = std::thread::scope(|scope| {
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
            child.wait_with_output()
        });
        Ok(String::from_utf8_lossy(&output.map_err(failure)?.stdout).into_owned())
    }

    /// Returns the paths from the top of the repository, one on each line.
    fn lines_of<'a>(&self, paths: impl IntoIterator<Item = &'a ProjectPath>) -> String {
        paths.into_iter().flat_map(|path| [&self.prefix, path.as_str(), "\n"]).collect()
    }

    /// Returns the contents that git knows by a name, such as `HEAD:path`.
    pub(crate) fn read_object(&self, name: &str) -> Option<Vec<u8>> {
        check_allowed().ok()?;
        let output = self.offline_command().args(["cat-file", "blob", name]).output().ok()?;
        output.status.success().then_some(output.stdout)
    }

    /// Keeps those of `paths` that are just as the last commit has them.
    pub(crate) fn keep_committed(&self, paths: &mut HashSet<ProjectPath>) {
        let ordered: Vec<ProjectPath> = paths.drain().collect();
        let names: String =
            ordered.iter().flat_map(|path| ["HEAD:", &self.prefix, path.as_str(), "\n"]).collect();
        let answers = self.ask(&["cat-file", "--batch-check"], &names).unwrap_or_default();
        for (path, answer) in ordered.into_iter().zip(answers.lines()) {
            if let Some((committed, _)) = answer.split_once(" blob ")
                && self
                    .ask(&["hash-object", "--stdin-paths"], &self.lines_of([&path]))
                    .is_ok_and(|now| now.trim() == committed)
            {
                paths.insert(path);
            }
        }
    }

    /// Returns those of `paths` that git ignores, each with the file and the line that say so.
    pub(crate) fn find_ignored(&self, paths: &[&ProjectPath]) -> Fallible<Vec<(ProjectPath, String)>> {
        let input = self.lines_of(paths.iter().copied()).replace('\n', "\0");
        let answer = self.ask(&["check-ignore", "--verbose", "-z", "--stdin"], &input)?;
        let fields: Vec<&str> = answer.split('\0').collect();
        let mut ignored = Vec::new();
        for [file, line, pattern, path] in fields.as_chunks::<4>().0 {
            if let Some(path) = self.in_project(path).filter(|_| !pattern.starts_with('!')) {
                ignored.push((path, format!("`{pattern}` in {file}:{line}")));
            }
        }
        Ok(ignored)
    }

    /// Returns those of `paths` whose line ends git changes when it stores them.
    pub(crate) fn converted_files(&self, paths: &[&ProjectPath]) -> Fallible<HashSet<ProjectPath>> {
        let input = self.lines_of(paths.iter().copied());
        let stored = self.ask(&["hash-object", "--stdin-paths"], &input)?;
        let verbatim = self.ask(&["hash-object", "--no-filters", "--stdin-paths"], &input)?;
        let compared = paths.iter().zip(stored.lines().zip(verbatim.lines()));
        Ok(compared
            .filter(|(_, (stored, verbatim))| stored != verbatim)
            .map(|(path, _)| (*path).clone())
            .collect())
    }

    /// Returns what some files hold now, and the sides of their merge conflicts, as far as commits have the same.
    pub(crate) fn find_versions(&self, paths: &[&ProjectPath]) -> Fallible<Vec<FileVersion>> {
        let mut versions = self.stored_versions(paths)?;
        if versions.is_empty() {
            return Ok(versions);
        }
        let input = format!("--\n{}", self.lines_of(versions.iter().map(|version| &version.path)));
        let selection =
            ["--literal-pathspecs", "log", "--all", "--full-history", MAX_SEARCHED_COMMITS, "--stdin"];
        let layout =
            ["-m", "--root", "--raw", "--no-abbrev", "--no-renames", "--no-follow", "--format=commit %H %P"];
        let log = self.ask(&[selection.as_slice(), &layout].concat(), &input)?;
        let commits = commits_by_version(&log);
        for version in &mut versions {
            let path = format!("{}{}", self.prefix, version.path);
            let found = commits.get(&(path.as_str(), version.object.as_str())).into_iter().flatten();
            version.commits = found.take(MAX_COMMITS_PER_VERSION).map(ToString::to_string).collect();
        }
        Ok(versions)
    }

    /// Returns the versions that git has stored at all. That spares a search of the history for a fresh edit.
    fn stored_versions(&self, paths: &[&ProjectPath]) -> Fallible<Vec<FileVersion>> {
        let objects = self.ask(&["hash-object", "--stdin-paths"], &self.lines_of(paths.iter().copied()))?;
        let answers = self.ask(&["cat-file", "--batch-check"], &objects)?;
        let mut versions = Vec::new();
        for (path, answer) in paths.iter().zip(answers.lines()) {
            if let Some((object, _)) = answer.split_once(" blob ") {
                versions.push(FileVersion::new((*path).clone(), object, false));
            }
        }
        let wanted: HashSet<&ProjectPath> = paths.iter().copied().collect();
        for entry in self.run(&["ls-files", "--unmerged", "-z"])?.split_terminator('\0') {
            if let Some((about, path)) = entry.split_once('\t')
                && let [_, object, "2" | "3"] = about.split(' ').collect::<Vec<_>>()[..]
                && let Some(path) = self.in_project(path).filter(|path| wanted.contains(path))
            {
                versions.push(FileVersion::new(path, object, true));
            }
        }
        Ok(versions)
    }
}

impl FileVersion {
    fn new(path: ProjectPath, object: &str, is_side_of_merge: bool) -> Self {
        Self { path, object: object.to_owned(), is_side_of_merge, commits: Vec::new() }
    }
}

/// Reads a raw log, and returns the commits that may have each path with each object.
fn commits_by_version(log: &str) -> HashMap<(&str, &str), Vec<&str>> {
    let mut commits: HashMap<(&str, &str), Vec<&str>> = HashMap::new();
    let mut commit_and_parents = Vec::new();
    for line in log.lines() {
        if let Some(names) = line.strip_prefix("commit ") {
            commit_and_parents = names.split_whitespace().collect();
        } else if let Some((about, path)) = line.split_once('\t')
            && let [_, _, old, new, _] = about.split(' ').collect::<Vec<_>>()[..]
            && let Some((commit, parents)) = commit_and_parents.split_first()
        {
            commits.entry((path, new)).or_default().push(commit);
            commits.entry((path, old)).or_default().extend(parents);
        }
    }
    commits
}
