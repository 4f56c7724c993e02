//! An MD3 is refused, or can be posed, repaired and written back.

#![no_main]

use md3::Model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Model::parse(bytes) else { return };
    assert!(model.bounds(0.5).is_none_or(|bounds| bounds.size().is_finite()));
    for index in 0..model.tag_names().len() {
        let tag = model.tag_at(index, 0.5);
        assert!(tag.is_finite() && tag.x_axis.is_normalized());
    }
    assert!(Model::parse(&model.to_bytes()).as_ref() == Ok(&model));
    let repaired = model.with_fitted_bounds().with_recomputed_normals();
    assert!(
        repaired
            .surfaces()
            .iter()
            .flat_map(|surface| surface.normals(0.5))
            .all(|normal| normal.is_normalized())
    );
});
