//! Witnesses that the host writes and reads, where the driver does that without the GPU.
//!
//! Either would wait for the jobs that use the texture. So a draw over all of a texture whose witness is still unread goes
//! to another, and the first is set aside until some draws later, when the GPU is done with it.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{Moment, last_texel, new_sentinel};
use crate::exec::backend::{TextureId, Textures};
use crate::gl::{Context, Fault, Texture};
use crate::plan::Rect;
use crate::profile::Dialect;

/// The most witnesses that are unread, and the most spare textures.
const MOST_KEPT: usize = 8;
/// This bounds the memory that is set aside.
const MOST_TEXELS: u64 = 1 << 16;

enum Place {
    InUse(TextureId),
    SetAside(Texture),
    /// The texel's bytes.
    Seen(Vec<u8>),
}

struct Witness {
    place: Place,
    sentinel: Vec<u8>,
    drawn: Moment,
}

pub struct ByHost {
    context: Rc<Context>,
    dialect: Dialect,
    /// A job of Mali-400 loads its tiles by a draw, and if it is cut short there it stores its clear colour. So that is
    /// the sentinel too.
    pub clears: bool,
    /// Oldest first. No two are in one texture.
    unread: VecDeque<Witness>,
    /// Oldest first.
    spares: VecDeque<Texture>,
}

impl ByHost {
    pub fn new(context: Rc<Context>, dialect: Dialect) -> Self {
        let clears = context.info().family() == Some("mali400");
        ByHost { context, dialect, clears, unread: VecDeque::new(), spares: VecDeque::new() }
    }

    pub fn can_watch(target: &Texture, piece: Rect) -> bool {
        piece == target.bounds() && piece.area() <= MOST_TEXELS
    }

    /// Sets the witness of a texture that is about to be overwritten, and returns the sentinel.
    pub fn begin(&mut self, textures: &mut Textures, id: TextureId) -> Result<Vec<u8>, Fault> {
        let bounds = textures[&id].bounds();
        if self.place_in(id).is_some() {
            match self.spare(bounds) {
                Ok(spare) => textures.insert(id, spare).into_iter().for_each(|old| self.set_aside(id, old)),
                Err(Fault::OutOfMemory) => self.look_now(textures, id)?,
                Err(fault) => return Err(fault),
            }
        }
        let sentinel = new_sentinel(self.dialect);
        textures[&id].write(last_texel(bounds), &sentinel)?;
        if self.clears {
            textures[&id].fill(bounds, std::array::from_fn(|byte| sentinel[byte]))?;
        }
        Ok(sentinel)
    }

    pub fn end(&mut self, id: TextureId, sentinel: Vec<u8>, now: Moment) {
        self.unread.push_back(Witness { place: Place::InUse(id), sentinel, drawn: now });
    }

    /// Keeps what was the texture of `id`, if it has a witness.
    pub fn set_aside(&mut self, id: TextureId, texture: Texture) {
        if let Some(place) = self.place_in(id) {
            *place = Place::SetAside(texture);
        }
    }

    /// Saves the witness of a texture that is about to change. It waits for the draw.
    pub fn look_now(&mut self, textures: &Textures, id: TextureId) -> Result<(), Fault> {
        let dialect = self.dialect;
        if let Some(place) = self.place_in(id) {
            *place = Place::Seen(read_last_texel(&textures[&id], dialect)?);
        }
        Ok(())
    }

    /// Takes a texture's witness from bytes that have just been read, if they end with it.
    pub fn look_in(&mut self, textures: &Textures, id: TextureId, rect: Rect, bytes: &[u8]) {
        let texel_bytes = self.dialect.texel_bytes() as usize;
        if let Some(place) = self.place_in(id)
            && !bytes.is_empty()
            && last_texel(rect) == last_texel(textures[&id].bounds())
        {
            *place = Place::Seen(bytes[bytes.len() - texel_bytes..].to_vec());
        }
    }

    pub fn is_full(&self) -> bool {
        self.unread.len() >= MOST_KEPT
    }

    pub fn oldest(&self) -> Option<Moment> {
        self.unread.front().map(|witness| witness.drawn)
    }

    /// Returns the moment of the oldest draw, if it was lost.
    pub fn read_oldest(&mut self, textures: &Textures) -> Result<Option<Moment>, Fault> {
        let Some(Witness { place, sentinel, drawn }) = self.unread.front() else { return Ok(None) };
        let is_lost = match place {
            Place::InUse(id) => read_last_texel(&textures[id], self.dialect)? == *sentinel,
            Place::SetAside(texture) => read_last_texel(texture, self.dialect)? == *sentinel,
            Place::Seen(texel) => texel == sentinel,
        };
        let failure = is_lost.then_some(*drawn);
        if let Some(Witness { place: Place::SetAside(texture), .. }) = self.unread.pop_front() {
            self.spares.push_back(texture);
        }
        if self.spares.len() > MOST_KEPT {
            self.spares.pop_front();
        }
        Ok(failure)
    }

    pub fn drop_from(&mut self, moment: Moment) {
        self.unread.retain(|witness| witness.drawn < moment);
    }

    fn place_in(&mut self, id: TextureId) -> Option<&mut Place> {
        let mut places = self.unread.iter_mut().map(|witness| &mut witness.place);
        places.find(|place| matches!(place, Place::InUse(holder) if *holder == id))
    }

    fn spare(&mut self, bounds: Rect) -> Result<Texture, Fault> {
        let kept = self.spares.iter().position(|spare| spare.bounds() == bounds).and_then(|at| self.spares.remove(at));
        kept.map_or_else(|| Texture::new(&self.context, self.dialect, [bounds.width, bounds.height]), Ok)
    }
}

fn read_last_texel(texture: &Texture, dialect: Dialect) -> Result<Vec<u8>, Fault> {
    let mut texel = vec![0; dialect.texel_bytes() as usize];
    texture.read(last_texel(texture.bounds()), &mut texel).map(|()| texel)
}
