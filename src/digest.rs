//! Short content hashes, as the lock and the state store them.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::value::{self, Value};

/// The first 96 bits of a SHA-256, in hex.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Digest(String);

impl Digest {
    const DIGITS: usize = 24;

    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        let mut hex = String::with_capacity(Self::DIGITS);
        for byte in Sha256::digest(bytes).iter().take(Self::DIGITS / 2) {
            let _ = write!(hex, "{byte:02x}");
        }
        Self(hex)
    }

    /// Ignores key order.
    pub fn of_value(value: &Value) -> Self {
        Self::of(value::canonical(value).to_string())
    }

    /// Reads our own form, or a whole SHA-256.
    pub fn parse(hex: &str) -> Option<Self> {
        let start = hex.get(..Self::DIGITS)?;
        hex.bytes().all(|byte| byte.is_ascii_hexdigit()).then(|| Self(start.to_owned()))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
