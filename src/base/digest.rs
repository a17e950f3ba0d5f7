//! Short content hashes, as the lock and the state store them.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};
use twox_hash::XxHash3_128;

use crate::base::value::{self, Value};

const BYTES: usize = 12;
const DIGITS: usize = 2 * BYTES;

/// The first 96 bits of a hash, which are stored in hex. The hash is SHA-256, except in [`Self::xxh3`].
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Digest([u8; BYTES]);

/// A SHA-256 that is fed piece by piece.
#[derive(Default)]
pub(crate) struct DigestBuilder(Sha256);

impl DigestBuilder {
    /// Feeds more bytes to the hash.
    pub(crate) fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.update(bytes);
    }

    /// Returns the digest of all that was fed.
    pub(crate) fn finish(self) -> Digest {
        Digest::from_sum(&self.0.finalize())
    }
}

impl Digest {
    /// Takes the start of a hash.
    fn from_sum(sum: &[u8]) -> Self {
        Self(sum.first_chunk().copied().unwrap_or_default())
    }

    /// Returns the SHA-256 digest of some bytes.
    pub(crate) fn of(bytes: impl AsRef<[u8]>) -> Self {
        let mut hasher = DigestBuilder::default();
        hasher.add(bytes);
        hasher.finish()
    }

    /// Returns the XXH3 digest of some bytes, for what every run hashes.
    ///
    /// SHA-256 of the outputs takes a quarter of a sync on a processor with no instructions for it. Two texts
    /// can be made to collide under XXH3, so this digest must not decide that a file is in sync.
    pub(crate) fn xxh3(bytes: impl AsRef<[u8]>) -> Self {
        Self::from_sum(&XxHash3_128::oneshot(bytes.as_ref()).to_be_bytes())
    }

    /// Returns the digest of a value, whatever the order of its keys.
    pub(crate) fn of_value(value: &Value) -> Self {
        Self::of(serde_json::to_vec(&value::canonical(value)).unwrap_or_default())
    }

    /// Parses a digest as it is stored, or the start of a whole SHA-256.
    pub(crate) fn parse(hex: &str) -> Option<Self> {
        let (start, rest) = hex.split_at_checked(DIGITS)?;
        let mut bytes = [0; BYTES];
        base16ct::mixed::decode(start, &mut bytes).ok()?;
        rest.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(Self(bytes))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = [0; DIGITS];
        f.pad(base16ct::lower::encode_str(&self.0, &mut digits).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("not a digest"))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_is_the_start_of_a_sha_256() {
        // The first test vector of FIPS 180.
        assert_eq!(super::Digest::of("abc").to_string(), "ba7816bf8f01cfea414140de");
    }

    #[test]
    fn the_quick_one_is_the_start_of_an_xxh3() {
        // From `printf abc | xxh128sum`.
        assert_eq!(super::Digest::xxh3("abc").to_string(), "06b05ab6733a618578af5f94");
    }
}
