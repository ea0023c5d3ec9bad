//! A GLB's JSON and numbers, with every index and length checked.
//!
//! The `gltf` crate's own readers panic on a file that misstates its types or sizes.

use std::borrow::Cow;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{Accessor, ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Root, Value};

use super::AvatarError;

const HEADER_BYTES: u32 = 12;
/// Extensions that a file may require, because we read them, or it looks well enough without.
const HARMLESS: [&str; 4] =
    ["KHR_texture_transform", "KHR_mesh_quantization", "KHR_materials_", "KHR_lights_punctual"];
const DAMAGED_NUMBERS: AvatarError = AvatarError::Damaged("vertex data");

pub struct File<'a> {
    pub root: Root,
    /// The same again, for the extensions that `root` drops.
    pub json: Value,
    binary: Cow<'a, [u8]>,
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, AvatarError> {
        let stated =
            bytes.strip_prefix(b"glTF\x02\0\0\0").and_then(<[u8]>::first_chunk).ok_or(AvatarError::NotGlb)?;
        let glb = (u32::from_le_bytes(*stated) >= HEADER_BYTES).then(|| gltf::Glb::from_slice(bytes).ok());
        let glb = glb.flatten().ok_or(AvatarError::Damaged("chunks"))?;
        let root = Root::from_slice(&glb.json).map_err(|_| AvatarError::Damaged("JSON"))?;
        let json =
            gltf::json::deserialize::from_slice(&glb.json).map_err(|_| AvatarError::Damaged("JSON"))?;
        match root
            .extensions_required
            .iter()
            .find(|name| !HARMLESS.iter().any(|known| name.starts_with(known)))
        {
            Some(name) => {
                Err(AvatarError::Extension(name.chars().filter(char::is_ascii_graphic).take(40).collect()))
            }
            None => Ok(Self { root, json, binary: glb.bin.unwrap_or_default() }),
        }
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T, AvatarError>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or(AvatarError::Damaged("references"))
    }

    pub fn bytes(&self, view: Index<View>) -> Result<&[u8], AvatarError> {
        let view = self.get(view)?;
        let is_embedded = self.get(view.buffer)?.uri.is_none();
        let from_start = self.binary.get(view.byte_offset.map_or(0, |offset| offset.0 as usize)..);
        let bytes = from_start.and_then(|bytes| bytes.get(..view.byte_length.0 as usize));
        bytes.filter(|_| is_embedded).ok_or(AvatarError::Damaged("buffers"))
    }

    pub fn count(&self, accessor: Index<Accessor>) -> Result<usize, AvatarError> {
        Ok(self.get(accessor)?.count.0 as usize)
    }

    /// The first `count` elements, each cut or padded with zeros to `N` finite numbers.
    pub fn numbers<const N: usize>(
        &self,
        accessor: Index<Accessor>,
        count: usize,
    ) -> Result<Vec<[f32; N]>, AvatarError> {
        let accessor = self.get(accessor)?;
        let (Valid(GenericComponentType(kind)), Valid(shape)) = (accessor.component_type, accessor.type_)
        else {
            return Err(DAMAGED_NUMBERS);
        };
        let layout = (kind, shape.multiplicity(), accessor.normalized);
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset.unwrap_or_default().0, layout, count)?,
            None if count <= accessor.count.0 as usize => vec![[0.0; N]; count],
            None => return Err(DAMAGED_NUMBERS),
        };
        if let Some(Sparse { count, indices, values, .. }) = &accessor.sparse {
            let Valid(IndexComponentType(kind)) = indices.component_type else { return Err(DAMAGED_NUMBERS) };
            let count = count.0 as usize;
            let places =
                self.elements(indices.buffer_view, indices.byte_offset.0, (kind, 1, false), count)?;
            let values = self.elements(values.buffer_view, values.byte_offset.0, layout, count)?;
            for ([place], value) in places.into_iter().zip(values) {
                *numbers.get_mut(place as usize).ok_or(DAMAGED_NUMBERS)? = value;
            }
        }
        Ok(numbers)
    }

    /// An element has `parts` numbers of one `kind`.
    fn elements<const N: usize>(
        &self,
        view: Index<View>,
        offset: u64,
        (kind, parts, is_normalized): (ComponentType, usize, bool),
        count: usize,
    ) -> Result<Vec<[f32; N]>, AvatarError> {
        let size = kind.size() * parts;
        let stride = self.get(view)?.byte_stride.map_or(size, |stride| stride.0).max(size);
        let bytes = self.bytes(view)?.get(offset as usize..).ok_or(DAMAGED_NUMBERS)?;
        let element = |bytes: &[u8]| {
            let mut numbers = [0.0; N];
            for (number, bytes) in numbers.iter_mut().zip(bytes.get(..size)?.chunks_exact(kind.size())) {
                *number = Some(decode(kind, bytes, is_normalized)).filter(|number| number.is_finite())?;
            }
            Some(numbers)
        };
        let elements: Option<Vec<_>> = bytes.chunks(stride).take(count).map(element).collect();
        elements.filter(|elements| elements.len() == count).ok_or(DAMAGED_NUMBERS)
    }
}

fn decode(kind: ComponentType, bytes: &[u8], is_normalized: bool) -> f32 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    let (value, most) = match kind {
        ComponentType::I8 => (f32::from(bits as i8), 127.0),
        ComponentType::U8 => (bits as f32, 255.0),
        ComponentType::I16 => (f32::from(bits as i16), 32767.0),
        ComponentType::U16 => (bits as f32, 65535.0),
        ComponentType::U32 => (bits as f32, 1.0),
        ComponentType::F32 => (f32::from_bits(bits), 1.0),
    };
    if is_normalized { value / most } else { value }
}
