//! Runs the real binary in temporary projects. What each host's files hold is tested by the tables' cases.

mod assets;
mod blocks;
mod credentials;
mod encodings;
mod every_host;
#[cfg(unix)]
mod generated_scripts;
mod hooks;
mod import;
mod legacy;
#[cfg(unix)]
mod links;
mod lock;
mod losses;
mod ownership;
mod paths;
mod properties;
mod shared_files;
mod support;
mod sync_flags;
mod table_tools;
mod tables;
mod take_over;
mod usage;
mod verbs;
