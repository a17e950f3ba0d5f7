//! Utilities that know nothing of specs or hosts.

pub(crate) mod digest;
pub(crate) mod embedded;
pub(crate) mod fs;
pub(crate) mod path;
pub(crate) mod pattern;
pub(crate) mod progress;
mod regex;
pub(crate) mod schema;
pub(crate) mod secret;
mod shared_text;
pub(crate) mod suggest;
pub(crate) mod text;
pub(crate) mod value;

pub(crate) use self::regex::Regex;
pub(crate) use self::shared_text::SharedText;
