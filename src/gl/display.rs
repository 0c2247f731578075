//! Finds the machine's EGL displays, with no window system.
//!
//! Displays are shared by every context of the process, and `eglTerminate` would kill them all, so each is opened once
//! and kept.

use std::ffi::{c_int, c_void};
use std::fs::{self, File};
use std::os::fd::IntoRawFd;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;
use std::sync::{LazyLock, OnceLock};

use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::error::ErrorKind;
use raw_window_handle::{AndroidDisplayHandle, GbmDisplayHandle};

/// A way to get a display, and the display once it has been asked for.
pub struct Source {
    platform: Platform,
    display: OnceLock<Result<Display, String>>,
}

enum Platform {
    Device(Device),
    Default,
    Gbm(PathBuf),
}

/// The sources in groups. A group is of use only if none before it gives a context, since they lead to the same GPUs.
pub fn source_groups() -> impl Iterator<Item = &'static [Source]> {
    static GROUPS: [LazyLock<Vec<Source>>; 3] =
        [LazyLock::new(egl_devices), LazyLock::new(|| vec![Source::new(Platform::Default)]), LazyLock::new(drm_nodes)];
    GROUPS.iter().map(|group| group.as_slice())
}

/// Mesa and NVIDIA list their GPUs.
fn egl_devices() -> Vec<Source> {
    let mut devices: Vec<Device> = Device::query_devices().into_iter().flatten().collect();
    devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
    devices.into_iter().map(|device| Source::new(Platform::Device(device))).collect()
}

/// Some vendors' drivers for embedded GPUs start only through GBM.
fn drm_nodes() -> Vec<Source> {
    let entries = fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    let mut nodes: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|path| !path.is_dir()).collect();
    nodes.sort();
    nodes.into_iter().map(|node| Source::new(Platform::Gbm(node))).collect()
}

impl Source {
    fn new(platform: Platform) -> Self {
        Self { platform, display: OnceLock::new() }
    }

    /// The display, or why there is none.
    pub fn display(&self) -> Result<&Display, String> {
        self.display.get_or_init(|| self.open()).as_ref().map_err(String::clone)
    }

    fn open(&self) -> Result<Display, String> {
        let display = match &self.platform {
            // SAFETY: no native display is passed.
            Platform::Device(device) => unsafe { Display::with_device(device, None) },
            // SAFETY: the handle holds no pointer. It is how glutin spells `eglGetDisplay(EGL_DEFAULT_DISPLAY)`.
            Platform::Default => unsafe { Display::new(AndroidDisplayHandle::new().into()) },
            Platform::Gbm(node) => {
                let device = gbm_device(node).map_err(|error| format!("{}: {error}", node.display()))?;
                // SAFETY: the GBM device is valid, and is never destroyed.
                unsafe { Display::new(GbmDisplayHandle::new(device).into()) }
            }
        };
        display.map_err(|error| match error.error_kind() {
            ErrorKind::NotFound => "libEGL.so.1 was not found".to_owned(),
            _ => format!("EGL gave no display ({error})"),
        })
    }
}

/// A GBM device that lives as long as the process, as do its file and its library.
fn gbm_device(node: &Path) -> Result<NonNull<c_void>, Box<dyn std::error::Error>> {
    let file = File::options().read(true).write(true).open(node)?;
    // SAFETY: libgbm's initialisers have no preconditions, and the type is that of `gbm_create_device` in gbm.h.
    let device = unsafe {
        let library = Box::leak(Box::new(libloading::Library::new("libgbm.so.1")?));
        library.get::<unsafe extern "C" fn(c_int) -> *mut c_void>(b"gbm_create_device")?(file.into_raw_fd())
    };
    Ok(NonNull::new(device).ok_or("GBM has no driver for it")?)
}
