//! The viewer's controls, worked with the pointer and the keys in its real window.

mod files;
mod looking;

use image::RgbaImage;

use crate::support::{count, difference};
use crate::x11::Desktop;

/// A place in the window, which is 800 x 600.
type Point = [u32; 2];
/// Left, top, width and height.
type Area = [u32; 4];

const FILE_MENU: Point = [26, 14];
const UV_BUTTON: Point = [301, 14];
/// Where nothing answers to the pointer.
const NOWHERE: Point = [700, 14];
/// The 3D picture, without its hint.
const PICTURE: Area = [152, 34, 416, 440];
/// With the UV view open.
const NARROW_PICTURE: Area = [0, 34, 280, 430];
const UV_IMAGE: Area = [290, 100, 278, 380];
const INSPECTOR: Area = [574, 34, 214, 566];
const TEAL: [u8; 3] = [0x55, 0xa0, 0x9e];

fn crop(screen: &RgbaImage, [x, y, width, height]: Area) -> RgbaImage {
    image::imageops::crop_imm(screen, x, y, width, height).to_image()
}

impl Desktop {
    /// Opens with these arguments, and waits for the first whole picture.
    fn view(&mut self, arguments: &str) {
        self.open(self.command(arguments));
        self.wait_for_rest();
    }

    #[track_caller]
    fn click(&mut self, [x, y]: Point) {
        self.act(&format!("mousemove {x} {y} sleep 0.05 click 1"));
    }

    /// Clicks, takes the pointer away, and waits until `area` has changed.
    #[track_caller]
    fn click_to_change(&mut self, point: Point, area: Area) {
        let before = self.area(area);
        self.click(point);
        self.act(&format!("mousemove {} {}", NOWHERE[0], NOWHERE[1]));
        self.wait_for(&format!("a click at {point:?} changes {area:?}"), |screen| {
            difference(&crop(screen, area), &before) > 0.001
        });
    }

    /// Types into the open dialog, over any name that it suggests.
    #[track_caller]
    fn enter(&mut self, name: &str) {
        self.act(&format!("type {name}"));
        self.act("key Return");
    }

    fn area(&self, area: Area) -> RgbaImage {
        crop(&self.screen(), area)
    }

    #[track_caller]
    fn wait_for_colour(&self, area: Area, color: [u8; 3], is_right: impl Fn(usize) -> bool) {
        self.wait_for(&format!("{area:?} has the right amount of {color:?}"), |screen| {
            is_right(count(&crop(screen, area), color))
        });
    }
}
