//! Which part of a scene is in view.

use crate::view::protocol::{NODE_HEIGHT, NODE_WIDTH, Node, Scene};

const MARGIN: f64 = 14.0;
/// Room above the scene for the column titles.
pub const HEADING: f64 = 30.0;
/// The first view is never smaller than this, so that it can be read without zooming.
const READABLE: f64 = 0.66;

/// A point of the scene is on screen at `point * scale + (x, y)`.
#[derive(Clone, Copy, Default)]
pub struct Camera {
    pub x: f64,
    pub y: f64,
    pub scale: f64,
    pub width: f64,
    pub height: f64,
}

impl Camera {
    fn whole(&self, scene: &Scene) -> f64 {
        let room = (self.width - 2.0 * MARGIN, self.height - HEADING - 2.0 * MARGIN);
        (room.0 / f64::from(scene.size.0).max(1.0)).min(room.1 / f64::from(scene.size.1).max(1.0)).clamp(1e-6, 1.15)
    }

    /// Shows all of the scene, or with `readable` as much of its start as can be read.
    pub fn fit(&mut self, scene: &Scene, readable: bool) {
        self.scale = if readable { self.whole(scene).max(READABLE) } else { self.whole(scene) };
        self.x = ((self.width - f64::from(scene.size.0) * self.scale) / 2.0).max(MARGIN);
        self.y = HEADING
            + ((self.height - HEADING - f64::from(scene.size.1) * self.scale) / 2.0).clamp(MARGIN / 2.0, 3.0 * MARGIN);
    }

    /// Zooms around a point on screen.
    pub fn zoom(&mut self, scene: &Scene, factor: f64, (x, y): (f64, f64)) {
        let scale = (self.scale * factor).clamp(self.whole(scene) / 2.0, 2.5);
        (self.x, self.y) = (x - (x - self.x) * scale / self.scale, y - (y - self.y) * scale / self.scale);
        self.scale = scale;
    }

    /// Moves, but never so far that the scene is lost.
    pub fn pan(&mut self, scene: &Scene, (x, y): (f64, f64)) {
        let within = |at: f64, size: f32, room: f64| at.min(room - 60.0).max(60.0 - f64::from(size) * self.scale);
        (self.x, self.y) =
            (within(self.x + x, scene.size.0, self.width), within(self.y + y, scene.size.1, self.height));
    }

    pub fn middle(&self) -> (f64, f64) {
        (self.width / 2.0, self.height / 2.0)
    }

    pub fn to_scene(self, (x, y): (f64, f64)) -> (f32, f32) {
        (((x - self.x) / self.scale) as f32, ((y - self.y) / self.scale) as f32)
    }

    /// Brings a node into view, if it is not.
    pub fn reveal(&mut self, node: &Node) {
        let (left, top) =
            (f64::from(node.x) * self.scale + self.x, f64::from(node.y - NODE_HEIGHT / 2.0) * self.scale + self.y);
        let (width, height) = (f64::from(NODE_WIDTH) * self.scale, f64::from(NODE_HEIGHT) * self.scale);
        if left < 0.0 || left + width > self.width {
            self.x += (self.width - width) / 2.0 - left;
        }
        if top < HEADING || top + height > self.height {
            self.y += (self.height - height) / 2.0 - top;
        }
    }
}
