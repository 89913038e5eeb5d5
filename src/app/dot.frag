#version 100
precision highp float;
varying mediump vec3 disc;
varying lowp vec4 color;

void main() {
    gl_FragColor = vec4(color.rgb, color.a * clamp(disc.z + 0.5 - length(disc.xy), 0.0, 1.0));
}
