//! Every shader must translate for every back end, since only some of them can be run on any one system.

use std::path::Path;

use naga::back::{glsl, hlsl, msl, pipeline_constants::process_overrides};
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Each file that has an entry point, after all the files in its folder that have none.
fn programs(folder: &str) -> Vec<(String, String)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).read_dir().unwrap();
    let read = |path: &Path| (path.display().to_string(), std::fs::read_to_string(path).unwrap());
    let (programs, shared): (Vec<_>, Vec<_>) =
        entries.map(|entry| read(&entry.unwrap().path())).partition(|(_, source)| source.contains("@vertex"));
    assert!(!programs.is_empty() && !shared.is_empty(), "{folder}");
    let shared: String = shared.into_iter().map(|(_, source)| source).collect();
    programs.into_iter().map(|(name, source)| (name, shared.clone() + &source)).collect()
}

#[test]
fn every_shader_translates_to_hlsl_msl_and_glsl() {
    for (name, source) in [programs("shaders"), programs("crates/md3-wgpu/shaders")].concat() {
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|e| panic!("{name}: {}", e.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        let info = info.unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&source)));
        for entry in &module.entry_points {
            let (stage, place) = (entry.stage, format!("{name}: {}", entry.name));
            let (module, info) =
                process_overrides(&module, &info, Some((stage, &entry.name)), &Default::default())
                    .expect(&place);
            let entry_point = Some((stage, entry.name.clone()));

            let mut direct3d = String::new();
            let options = hlsl::PipelineOptions { entry_point: entry_point.clone() };
            hlsl::Writer::new(&mut direct3d, &Default::default(), &options)
                .write(&module, &info, None)
                .expect(&place);

            let options = msl::Options { lang_version: (2, 1), ..Default::default() };
            let pipeline = msl::PipelineOptions { entry_point, ..Default::default() };
            let (metal, translation) = msl::write_string(&module, &info, &options, &pipeline).expect(&place);
            assert!(translation.entry_point_names.iter().all(Result::is_ok), "{place}");

            let mut opengl = String::new();
            let options = glsl::Options { version: glsl::Version::new_gles(300), ..Default::default() };
            let pipeline = glsl::PipelineOptions {
                shader_stage: stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            let writer =
                glsl::Writer::new(&mut opengl, &module, &info, &options, &pipeline, Default::default());
            writer.and_then(|mut writer| writer.write()).expect(&place);

            assert!(
                direct3d.contains(&entry.name) && metal.contains(&entry.name) && opengl.contains("main()"),
                "{place}"
            );
        }
    }
}
