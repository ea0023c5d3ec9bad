// The square of an encoded colour mixes as light does, and its root gives the colour back exactly.

// Reads the new picture and the mean so far.
@fragment
fn add(in: Screen) -> @location(0) vec4f {
    let color = textureLoad(first, vec2i(in.pixel.xy), 0);
    return mix(textureLoad(second, vec2i(in.pixel.xy), 0), color * color, frame.sample_share);
}

@fragment
fn show(in: Screen) -> @location(0) vec4f {
    return vec4f(sqrt(textureLoad(first, vec2i(in.pixel.xy), 0).rgb), 1.0);
}
