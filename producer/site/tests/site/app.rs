use touchline_site::{App, Encoding};

use crate::{viewer, viewer_folder};

#[test]
fn a_file_comes_in_each_encoding_that_it_was_built_in_and_plain() {
    let app = viewer();
    let file = |name, encoding| app.file(name, encoding).map(Result::unwrap);
    assert_eq!(file("viewer-1.wasm", Encoding::Plain).unwrap(), "viewer-1.wasm");
    assert_eq!(file("viewer-1.wasm", Encoding::Brotli).unwrap(), "brotli");
    assert_eq!((file("main-1.js", Encoding::Brotli), file("manifest.json", Encoding::Plain)), (None, None));
}

#[test]
fn an_incomplete_viewer_is_refused_by_the_missing_files_name() {
    for missing in ["manifest.json", "viewer-1.wasm.gz"] {
        let error = App::with_viewer(viewer_folder().into_iter().filter(|(name, _)| name != missing)).err();
        assert_eq!(error.unwrap().to_string(), format!("it has no {missing}"));
    }
}
