//! The data folders that ship inside the binary.

use include_dir::{Dir, include_dir};

pub static MAPPINGS: Dir = include_dir!("$CARGO_MANIFEST_DIR/mappings");
pub static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
pub static SCHEMAS: Dir = include_dir!("$CARGO_MANIFEST_DIR/schemas");

pub fn text(dir: &'static Dir, name: &str) -> Option<&'static str> {
    dir.get_file(name)?.contents_utf8()
}
