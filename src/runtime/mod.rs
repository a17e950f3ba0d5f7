//! The only code that starts a host. `docs/runtime.md` describes the data that tells it how.

mod definition;
pub mod fill;
pub mod mock;
pub mod process;
mod program;
pub mod sandbox;
pub mod stand_in;
pub mod verify;

pub use self::definition::Runtime;
