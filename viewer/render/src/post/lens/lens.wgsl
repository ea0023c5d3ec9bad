const MOST_TAPS = 40.0;
// A lamp would make every tap on it a dot of its own.
const BRIGHTEST = 2.5;

fn geometry_at(pixel: vec2f) -> vec4f {
    return textureLoad(second, vec2i(clamp(pixel, vec2f(0.0), frame.viewport - 1.0)), 0);
}

// Reads the scene and the geometry. At an edge it keeps the more blurred side, since the sharp one is put back
// at full size. Alpha is that side's reach.
@fragment
fn shrink(in: Screen) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    var most = 0.0;
    for (var corner = 0; corner < 4; corner++) {
        let pixel = in.uv * frame.viewport + vec2f(f32(corner & 1), f32(corner >> 1u)) - 0.5;
        let reach = blur_reach(geometry_at(pixel));
        let color = textureLoad(first, vec2i(min(pixel, frame.viewport - 1.0)), 0).rgb;
        sum += vec4f(clamp(color, vec3f(0.0), vec3f(BRIGHTEST)), 1.0) * (reach * reach + 0.1);
        most = max(most, reach);
    }
    return vec4f(sum.rgb / sum.a, most);
}

// Reads the geometry. Gives the longest movement that could reach this tile.
@fragment
fn fastest(in: Screen) -> @location(0) vec4f {
    let longest = MAX_STREAK * frame.viewport.y;
    var best = vec2f(0.0);
    for (var tap = 0; tap < 256; tap++) {
        let offset = (vec2f(f32(tap & 15), f32(tap >> 4u)) - 7.5) * longest * 0.1;
        let pixel = clamp(in.uv * frame.viewport + offset, vec2f(0.0), frame.viewport - 1.0);
        let movement = textureLoad(first, vec2i(pixel), 0).xy;
        best = select(best, movement, dot(movement, movement) > dot(best, best));
    }
    return vec4f(best * min(1.0, longest / (length(best) + 1e-4)), 0.0, 1.0);
}

// Reads the shrunken scene, the geometry and the tiles.
@fragment
fn gather(in: Screen) -> @location(0) vec4f {
    let pixel = in.uv * frame.viewport;
    let centre = textureLoad(first, vec2i(in.pixel.xy), 0);
    let here = geometry_at(pixel);
    let noise = pixel_noise(in.pixel.xy);
    let nearby = textureLoad(third, vec2i(in.uv * vec2f(textureDimensions(third))), 0).xy;
    let own = here.xy * min(1.0, MAX_STREAK * frame.viewport.y / (length(here.xy) + 1e-4));
    // What is still takes all its taps along whatever moves past it.
    let second_way = select(nearby, own, length(own) > 2.0);
    let radius = min(centre.a, max(confusion(here), centre.a - 0.5 * length(nearby)));
    let taps = clamp(ceil(radius * radius * 0.5 + radius + max(length(nearby), length(own)) * 0.5), 1.0, MOST_TAPS);

    var sum = vec4f(centre.rgb, 1.0) * 0.5;
    var covered = 0.0;
    var direction = vec2f(1.0, 0.0);
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        let along = select((tap + noise) / taps, fract(tap * 0.618034 + noise / taps), radius > 2.0) - 0.5;
        let way = select(nearby, second_way, fract(tap * 0.5) < 0.25);
        let offset = direction * radius * sqrt((tap + 0.5) / taps) + way * along;
        let scene = read_first(in.uv + offset / frame.viewport);
        let there = geometry_at(pixel + offset);
        let apart = length(offset) - 1.0;
        let reaches = saturate(vec2f(centre.a, min(scene.a, blur_reach(there) + 1.0)) - apart);
        let in_front = saturate((here.z - there.z) * 12.0);
        let taken = mix(reaches.x, reaches.y, in_front);
        // Where neither reaches the other, this pixel shows through.
        sum += vec4f(scene.rgb, 1.0) * taken + vec4f(centre.rgb, 1.0) * (1.0 - taken) * (1.0 - reaches.x);
        covered += in_front * reaches.y * saturate(blur_reach(there) - 1.5);
        direction = turned(direction);
    }
    return vec4f(sum.rgb / sum.a, saturate(covered / taps * 5.0));
}
