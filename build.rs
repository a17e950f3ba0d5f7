//! `include_dir!` does not tell Cargo about the folders it embeds.

fn main() {
    println!("cargo::rerun-if-changed=mappings");
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=schemas");
}
