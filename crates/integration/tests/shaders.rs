//! Every shader must translate for every back end, since only some of them can be run on any one system.

use std::path::Path;

use naga::back::{glsl, hlsl, msl, pipeline_constants::process_overrides};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{EntryPoint, Module};

/// A shader as the renderer compiles it.
struct Program {
    file: String,
    source: String,
}

/// Each file of a folder that has an entry point, with the files that have none in front of it.
fn programs(folder: &str) -> Vec<Program> {
    let mut shared = String::new();
    let mut programs = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).read_dir().unwrap() {
        let path = entry.unwrap().path();
        let source = std::fs::read_to_string(&path).unwrap();
        if source.contains("@vertex") {
            programs.push(Program { file: path.display().to_string(), source });
        } else {
            shared += &source;
        }
    }
    assert!(!programs.is_empty() && !shared.is_empty(), "{folder}");
    for program in &mut programs {
        program.source.insert_str(0, &shared);
    }
    programs
}

fn to_hlsl(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> Result<String, hlsl::Error> {
    let pipeline = hlsl::PipelineOptions { entry_point: Some((entry.stage, entry.name.clone())) };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &Default::default(), &pipeline).write(module, info, None)?;
    Ok(text)
}

fn to_msl(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> Result<String, msl::Error> {
    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let entry_point = Some((entry.stage, entry.name.clone()));
    let pipeline = msl::PipelineOptions { entry_point, ..Default::default() };
    let (text, translation) = msl::write_string(module, info, &options, &pipeline)?;
    assert!(translation.entry_point_names.iter().all(Result::is_ok), "{:?}", translation.entry_point_names);
    Ok(text)
}

fn to_glsl(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> Result<String, glsl::Error> {
    let options = glsl::Options { version: glsl::Version::new_gles(300), ..Default::default() };
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())?.write()?;
    Ok(text)
}

#[test]
fn every_shader_translates_to_hlsl_msl_and_glsl() {
    for Program { file, source } in programs("shaders").into_iter().chain(programs("crates/md3-wgpu/shaders"))
    {
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{file}: {}", error.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{file}: {}", error.emit_to_string(&source)));
        for entry in &module.entry_points {
            let place = format!("{file}: {}", entry.name);
            let entry_point = Some((entry.stage, entry.name.as_str()));
            let (module, info) =
                process_overrides(&module, &info, entry_point, &Default::default()).expect(&place);
            assert!(to_hlsl(&module, &info, entry).expect(&place).contains(&entry.name), "{place}");
            assert!(to_msl(&module, &info, entry).expect(&place).contains(&entry.name), "{place}");
            assert!(to_glsl(&module, &info, entry).expect(&place).contains("main()"), "{place}");
        }
    }
}
