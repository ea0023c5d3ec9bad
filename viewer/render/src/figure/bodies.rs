//! The footballer's meshes on the GPU, one for each level of detail.

use std::ops::Range;

use super::mesh::{Detail, Group, Header, Vertex};
use crate::Gpu;
use crate::gpu::pass::Pass;
use crate::gpu::upload;

macro_rules! mesh {
    ($name:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/footballer/", $name, ".mesh"))
    };
}

/// A browser fetches the finer ones after its first picture.
pub const BUILT_IN: &[&[u8]] = &[
    mesh!("outline"),
    mesh!("far"),
    #[cfg(not(target_arch = "wasm32"))]
    mesh!("middle"),
    #[cfg(not(target_arch = "wasm32"))]
    mesh!("near"),
    #[cfg(not(target_arch = "wasm32"))]
    mesh!("portrait"),
];

/// A mesh file's header, vertices and indices. `None` if it is not whole.
pub fn split(file: &[u8]) -> Option<(Header, &[u8], &[u8])> {
    let (header, rest) = file.split_at_checked(size_of::<Header>())?;
    let header: Header = bytemuck::pod_read_unaligned(header);
    let (vertices, indices) =
        rest.split_at_checked((header.vertices as usize).checked_mul(size_of::<Vertex>())?)?;
    (header.ends.is_sorted() && indices.len() / 2 == header.ends[Group::Ball as usize] as usize)
        .then_some((header, vertices, indices))
}

struct Body {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    ends: [u32; 4],
}

pub struct Bodies([Option<Body>; 5]);

impl Bodies {
    pub fn new(gpu: &Gpu) -> Self {
        let mut bodies = Self(Default::default());
        BUILT_IN.iter().for_each(|file| _ = bodies.add(gpu, file));
        bodies
    }

    pub fn add(&mut self, gpu: &Gpu, file: &[u8]) -> Option<()> {
        let (header, vertices, indices) = split(file)?;
        *self.0.get_mut(header.detail as usize)? = Some(Body {
            vertices: upload::buffer(gpu, "figures", vertices, wgpu::BufferUsages::VERTEX),
            indices: upload::buffer(gpu, "figures", indices, wgpu::BufferUsages::INDEX),
            ends: header.ends,
        });
        Some(())
    }

    /// The finest that is here, up to the one wanted.
    pub fn best(&self, wanted: Detail) -> Detail {
        let is_usable = |&detail: &Detail| detail <= wanted && self.0[detail as usize].is_some();
        Detail::ALL.into_iter().rfind(is_usable).unwrap_or(Detail::Outline)
    }

    /// Draws the groups from `first` to `last`.
    pub fn draw(
        &self,
        pass: &mut Pass<'_>,
        detail: Detail,
        [first, last]: [Group; 2],
        instances: Range<u32>,
    ) {
        let Some(Body { vertices, indices, ends }) = &self.0[detail as usize] else { return };
        let start = (first as usize).checked_sub(1).map_or(0, |before| ends[before]);
        pass.set_vertex_buffer(1, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(start..ends[last as usize], 0, instances);
    }
}
