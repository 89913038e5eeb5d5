#version 100
// The window's width and height in points, and its pixels to a point.
uniform vec4 view;
attribute vec2 corner;
// The centre and the radius, in points.
attribute vec3 dot_place;
attribute vec4 dot_color;
// The offset from the centre and the radius, in pixels.
varying mediump vec3 disc;
varying lowp vec4 color;

void main() {
    vec2 offset = corner * (dot_place.z + 0.5 / view.z);
    vec2 share = (dot_place.xy + offset) / view.xy;
    gl_Position = vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0);
    disc = vec3(offset, dot_place.z) * view.z;
    color = dot_color / 255.0;
}
