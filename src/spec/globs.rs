//! Glob lists as people write them.

/// Past this many alternatives a pattern is left as it is.
const MAX_EXPANSION: usize = 1000;

/// Splits at commas outside braces and character classes.
fn split_top_level(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |c: char| {
        match c {
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && c == ','
    })
}

/// The globs in a comma list, which may be in the brackets of a list that was not valid YAML.
pub fn split(text: &str) -> Vec<String> {
    let text = text.trim();
    let bracketed =
        text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|inner| inner.contains('*'));
    let globs = split_top_level(bracketed.unwrap_or(text)).map(|glob| glob.trim().trim_matches(['"', '\'']));
    globs.filter(|glob| !glob.is_empty()).map(str::to_owned).collect()
}

/// `*.{a,b}` as `*.a` and `*.b`, for hosts that would cut it at the comma.
pub fn expand_braces(glob: &str) -> Vec<String> {
    let mut done = Vec::new();
    let mut pending = vec![glob.to_owned()];
    while let Some(next) = pending.pop() {
        let innermost = next.match_indices('}').find_map(|(close, _)| {
            let open = next[..close].rfind('{')?;
            let inside = &next[open + 1..close];
            (inside.contains(',') && !inside.contains('}')).then_some((open, close))
        });
        match innermost {
            Some((open, close)) => {
                let options = next[open + 1..close].rsplit(',');
                pending
                    .extend(options.map(|option| format!("{}{option}{}", &next[..open], &next[close + 1..])));
            }
            None => done.push(next),
        }
        if done.len() + pending.len() > MAX_EXPANSION {
            return vec![glob.to_owned()];
        }
    }
    done.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

pub fn is_catch_all(glob: &str) -> bool {
    matches!(glob, "*" | "**" | "**/*" | "./**" | "./**/*")
}

/// The folder of a glob that takes everything in one folder.
pub fn whole_folder(glob: &str) -> Option<&str> {
    let folder = glob.strip_suffix("/**").or_else(|| glob.strip_suffix("/**/*"))?;
    // A hidden folder belongs to some tool, and is no place for a file of ours.
    (!folder.contains(['*', '?', '[', '{', '!'])
        && !folder.split('/').any(|part| part.starts_with('.') || part.is_empty()))
    .then_some(folder)
}
