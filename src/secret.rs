//! Recognises credentials, so that they are reported and never printed.

use std::borrow::Cow;

use once_cell::sync::Lazy;
use regex::{Captures, Regex};

use crate::value::{Map, Value};

pub const MASK: &str = "********";

/// Names under which a literal value is taken to be a credential.
const NAME: &str = r"(?i-u:[\w.-]*(?:token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|api[_-]?key|access[_-]?key|private[_-]?key|[_-](?:key|pat|pass|pwd|auth))|\b(?-i:PASS|PAT))(?<suffix>(?:_[A-Z0-9]+)*)";

/// Last words of a variable's name that say it holds something about a credential, as in `TOKEN_FILE`.
const ABOUT: [&str; 24] = [
    "FILE", "PATH", "DIR", "URL", "URI", "ENDPOINT", "HOST", "DOMAIN", "ENV", "VAR", "NAME", "HEADER",
    "USER", "USERNAME", "LIMIT", "BUDGET", "TTL", "MS", "TYPE", "MODE", "METHOD", "PROVIDER", "PREFIX",
    "SCOPE",
];

/// Each finds a credential as its group `value`. The last knows tokens by their prefixes.
static FORMS: Lazy<Vec<Regex>> = Lazy::new(|| {
    let key = format!(r"{NAME}[\x22']?");
    let (tag, scheme) = ("(?:!literal +)?", "(?:(?i-u:bearer|basic|token) +)?");
    [
        format!(r"{key} *[:=] *{tag}\x22{scheme}(?<value>(?:[^\x22\\\n]|\\.){{4,}})\x22"),
        format!(r"{key} *[:=] *{tag}'{scheme}(?<value>(?:[^'\n]|''){{4,}})'"),
        format!(r"{key}(?:: *|=){tag}{scheme}(?<value>[^\s\x22'\[{{,&][^\s\x22',&\]}}]{{3,}})"),
        format!(r"--{NAME}[\x22']?[,\s]+(?:- )?[\x22']?(?<value>[^\s\x22'$-][^\s\x22',\]]{{3,}})"),
        r"://[^/\s:@]*:(?<value>[^/\s@$][^/\s@]*)@".to_owned(),
        r"(?i-u:bearer) +(?<value>[A-Za-z0-9._~+/=-]{12,})".to_owned(),
        r"(?-u:\b)(?<value>(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|npm_|hf_|eyJ)[A-Za-z0-9._-]{12,})".to_owned(),
    ]
    .iter()
    .filter_map(|form| Regex::new(form).ok())
    .collect()
});

/// Text that stands where a credential could, and is none.
fn is_harmless(value: &str) -> bool {
    let word = value.to_ascii_lowercase();
    matches!(
        word.as_str(),
        "true"
            | "false"
            | "null"
            | "none"
            | "allow"
            | "ask"
            | "deny"
            | "bearer"
            | "basic"
            | "token"
            | "!literal"
    ) || value.contains("${")
        || value.contains("{env:")
        || value.starts_with("$(")
        || value.strip_prefix('$').is_some_and(|name| {
            name.starts_with(|c: char| c.is_ascii_uppercase())
                && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
        })
        || (value.starts_with('<') && value.ends_with('>'))
        || ["~/", "./", "../"].iter().any(|start| value.starts_with(start))
        || (value.starts_with('/') && value.matches('/').count() > 1 && !value.contains(['+', '=']))
}

pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, &mut |_| MASK.to_owned())
}

/// Masks whole each value whose key names a credential.
pub fn mask_map(map: &mut Map) {
    for (key, value) in map {
        match value {
            Value::Object(inner) => mask_map(inner),
            Value::String(_) if is_in(&format!("{key}: {value}")) => *value = MASK.into(),
            _ => {}
        }
    }
}

fn is_about_one(found: &Captures) -> bool {
    let word = found.name("suffix").and_then(|suffix| suffix.as_str().rsplit_once('_'));
    word.is_some_and(|(_, word)| ABOUT.contains(&word))
}

/// Puts its `stand_in` where each credential is.
pub fn replace<'a>(text: &'a str, stand_in: &mut dyn FnMut(&str) -> String) -> Cow<'a, str> {
    FORMS.iter().fold(Cow::Borrowed(text), |text, form| {
        let masked = form.replace_all(&text, |found: &Captures| match (found.get(0), found.name("value")) {
            (Some(all), Some(value)) if !is_harmless(value.as_str()) && !is_about_one(found) => {
                let stand_in = stand_in(value.as_str());
                format!("{}{stand_in}{}", &text[all.start()..value.start()], &text[value.end()..all.end()])
            }
            _ => found[0].to_owned(),
        });
        if masked == text { text } else { Cow::Owned(masked.into_owned()) }
    })
}

/// Whether prose holds something with the very shape of an issued token, not an example such as `sk-xxxx`.
pub fn is_token_in(text: &str) -> bool {
    let is_random = |token: &str| {
        let distinct: std::collections::HashSet<char> = token.chars().collect();
        token.len() >= 20 && distinct.len() >= 12 && token.contains(|c: char| c.is_ascii_digit())
    };
    FORMS.last().is_some_and(|form| form.find_iter(text).any(|found| is_random(found.as_str())))
        || (text.contains("-----BEGIN") && text.contains("PRIVATE KEY-----"))
}

pub fn is_in(text: &str) -> bool {
    mask(text) != text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_masked_in_every_syntax() {
        for text in [
            "API_KEY: hunter2hunter2",
            "\"Authorization\": \"Bearer hunter2\"",
            "DB_PASSWORD = \"my hunter2\"",
            "X-Key: !literal hunter2",
            "[\"--token\",\n  \"hunter2\"]",
            "postgres://me:hunter2@db/x",
            "https://x.test/?api_key=hunter2&a=1",
            "ghp_hunter2hunter2hunter2",
            "SECRET_KEY_BASE: hunter2",
            "\"GITHUB_TOKEN_RO\": \"hunter2\"",
            "PASS=hunter2",
            "redis://:hunter2@db:1",
        ] {
            assert!(!mask(text).contains("hunter2"), "{text}");
        }
    }

    #[test]
    fn references_and_settings_are_not_credentials() {
        for text in [
            "API_KEY: ${KEY}",
            "Authorization: Bearer ${T}",
            "LEVEL: debug",
            "SSH_KEY: ~/.ssh/id",
            "TOKEN_FILE: t.txt",
            "BYPASS: never",
        ] {
            assert!(!is_in(text), "{text}");
        }
    }
}
