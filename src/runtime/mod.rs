//! The only code that starts a host. `docs/runtime.md` describes the data that tells it how.

pub mod bridge;
mod definition;
pub mod files;
pub mod fill;
pub mod mock;
pub mod process;
mod program;
pub mod run;
pub mod sandbox;
pub mod stand_in;
pub mod verify;
pub mod worker;

pub use self::definition::Runtime;
