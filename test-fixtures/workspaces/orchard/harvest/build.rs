fn main() {
    let folder = std::env::var("OUT_DIR").unwrap();
    std::fs::write(format!("{folder}/season.rs"), "pub const SEASON: i16 = 2026;").unwrap();
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(ripe)");
    println!("cargo::rustc-cfg=ripe");
}
