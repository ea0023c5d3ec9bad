//! Sets `cfg(samples)` when `TOUCHLINE_SAMPLES` names a folder, so that the tests that read third-party
//! samples run then and are reported as ignored otherwise.

fn main() {
    println!("cargo::rerun-if-env-changed=TOUCHLINE_SAMPLES");
    println!("cargo::rustc-check-cfg=cfg(samples)");
    if std::env::var_os("TOUCHLINE_SAMPLES").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=samples");
    }
}
