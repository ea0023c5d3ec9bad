//! Every shader means the same on Vulkan, OpenGL, Direct3D and Metal, checked with no such device.

use std::fs;
use std::path::Path;

use naga::back::{glsl, hlsl, msl, pipeline_constants};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{
    Binding, BuiltIn, Expression, Function, Handle, Module, ShaderStage, SwizzleComponent, TypeInner,
};

use crate::*;

/// The renderer's as it assembles them, the baseline scene's, and those of the other viewer crates.
fn sources() -> Vec<String> {
    let mut sources = rig().renderer.shader_sources().to_vec();
    assert!(sources.len() >= 6);
    sources.push(
        [include_str!("../../src/frame/common_bindings.wgsl"), include_str!("../../src/bench/baseline.wgsl")]
            .concat(),
    );
    let entries =
        |folder: &Path| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let crates =
        entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).filter(|path| !path.ends_with("render"));
    let (mut paths, known): (Vec<_>, _) = (crates.map(|path| path.join("src")).collect(), sources.len());
    while let Some(path) = paths.pop() {
        paths.extend(entries(&path));
        sources.extend(
            path.extension().filter(|&kind| kind == "wgsl").map(|_| fs::read_to_string(&path).unwrap()),
        );
    }
    assert!(sources.len() > known, "the pass that draws the graphics has one");
    sources
}

fn parse(source: &str) -> (Module, ModuleInfo) {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    (module, info)
}

/// Each entry point's name and stage, with its module as a pipeline has it: without all that it does not use.
fn entry_points(source: &str) -> Vec<(String, ShaderStage, Module, ModuleInfo)> {
    let (module, info) = parse(source);
    let specialised = |entry: &naga::EntryPoint| {
        let chosen = Some((entry.stage, entry.name.as_str()));
        let (module, info) =
            pipeline_constants::process_overrides(&module, &info, chosen, &Default::default()).unwrap();
        (entry.name.clone(), entry.stage, module.into_owned(), info.into_owned())
    };
    module.entry_points.iter().map(specialised).collect()
}

#[test]
fn every_shader_translates_to_glsl_es_3_hlsl_and_msl() {
    for (name, stage, module, info) in sources().iter().flat_map(|source| entry_points(source)) {
        let options = glsl::Options {
            version: glsl::Version::Embedded { version: 300, is_webgl: true },
            ..Default::default()
        };
        let pipeline =
            glsl::PipelineOptions { shader_stage: stage, entry_point: name.clone(), multiview: None };
        let mut text = String::new();
        let written = glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
            .and_then(|mut writer| writer.write());
        assert!(written.is_ok(), "{name} in GLSL: {:?}", written.err());

        // Shader model 5.1 is the compiler's that every Windows has.
        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
        let written = hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None);
        let names = written.unwrap_or_else(|error| panic!("{name} in HLSL: {error}")).entry_point_names;
        assert!(matches!(names[..], [Ok(_)]), "{name} in HLSL: {names:?}");

        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let written = msl::write_string(&module, &info, &options, &Default::default());
        let names = written.unwrap_or_else(|error| panic!("{name} in MSL: {error}")).1.entry_point_names;
        assert!(matches!(names[..], [Ok(_)]), "{name} in MSL: {names:?}");
    }
}

/// Whether a function takes anything but x and y of a position built-in, or hands the whole vector on.
fn may_read_position_w(module: &Module, function: &Function, info: &naga::valid::FunctionInfo) -> bool {
    let is_builtin =
        |binding: &Option<Binding>| matches!(binding, Some(Binding::BuiltIn(BuiltIn::Position { .. })));
    let is_position = |handle: Handle<Expression>| match function.expressions[handle] {
        Expression::FunctionArgument(index) => is_builtin(&function.arguments[index as usize].binding),
        Expression::AccessIndex { base, index } => {
            let inner = match *info[base].ty.inner_with(&module.types) {
                TypeInner::Pointer { base, .. } => &module.types[base].inner,
                ref inner => inner,
            };
            matches!(inner, TypeInner::Struct { members, .. } if is_builtin(&members[index as usize].binding))
        }
        _ => false,
    };
    let harmless_uses = |position: Handle<Expression>| {
        let is_harmless = |(_, expression): &(_, &Expression)| match **expression {
            Expression::AccessIndex { base, index } => base == position && index < 3,
            Expression::Swizzle { vector, size, pattern } => {
                vector == position && !pattern[..size as usize].contains(&SwizzleComponent::W)
            }
            _ => false,
        };
        function.expressions.iter().filter(is_harmless).count()
    };
    let mut positions =
        function.expressions.iter().map(|(handle, _)| handle).filter(|&handle| is_position(handle));
    positions.any(|position| info[position].ref_count > harmless_uses(position))
}

/// The fragment entry points that may read it, themselves or in a function that they call.
fn readers_of_position_w(source: &str) -> Vec<String> {
    let fragments = entry_points(source).into_iter().filter(|(_, stage, ..)| *stage == ShaderStage::Fragment);
    let reads = |(_, _, module, info): &(_, _, Module, ModuleInfo)| {
        may_read_position_w(module, &module.entry_points[0].function, info.get_entry_point(0))
            || module
                .functions
                .iter()
                .any(|(handle, function)| may_read_position_w(module, function, &info[handle]))
    };
    fragments.filter(reads).map(|(name, ..)| name).collect()
}

/// It is 1/w on other systems, and w on Direct3D.
#[test]
fn no_fragment_shader_reads_its_positions_w() {
    let faulty = "
        struct In { @builtin(position) clip: vec4f }
        fn depth(in: In) -> f32 { return in.clip.w; }
        @fragment fn calls(in: In) -> @location(0) vec4f { return vec4f(depth(in)); }
        @fragment fn whole(@builtin(position) clip: vec4f) -> @location(0) vec4f { return clip * 2.0; }
        @fragment fn swizzles(in: In) -> @location(0) vec4f { return in.clip.xyww; }
        @fragment fn sound(in: In) -> @location(0) vec4f { return in.clip.xyxy * in.clip.x; }";
    assert_eq!(readers_of_position_w(faulty), ["calls", "whole", "swizzles"]);
    assert_eq!(
        sources().iter().flat_map(|source| readers_of_position_w(source)).collect::<Vec<_>>(),
        [""; 0]
    );
}
