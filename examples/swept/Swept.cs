// A moving circle against still circles and walls: exact at any speed, with no nudges.
using System;
using System.Collections.Generic;
using System.Numerics; // In Unity, use UnityEngine instead: nothing else changes but X and Y, to x and y.

/// <summary>A wall of half-width Radius, or with A == B a circle.</summary>
public struct Capsule { public Vector2 A, B; public float Radius; }

/// <summary>A bounce: the obstacle's index, the ball's centre then, and the normal.</summary>
public struct Hit { public int Index; public Vector2 Position, Normal; }

public static class Swept {
    const float Graze = 1e-6f; // A shallower approach is rounding: a ball that slides along a wall would bounce on the spot.
    const int MaxBounces = 1000; // A ball with no room stops for the rest of the tick, and never leaves by force.

    static float Dot(Vector2 a, Vector2 b) => a.X * b.X + a.Y * b.Y;
    static float Cross(Vector2 a, Vector2 b) => a.X * b.Y - a.Y * b.X;
    static float Length(Vector2 a) => (float)Math.Sqrt(Dot(a, a));

    /// <summary>When a point at p with velocity v comes within reach of the segment ab, or infinity, and the normal there.</summary>
    static float TimeOfImpact(Vector2 p, Vector2 v, float reach, Vector2 a, Vector2 b, out Vector2 normal) {
        Vector2 axis = b - a, offset = p - a;
        normal = default(Vector2);
        if (Dot(axis, axis) > 0) {
            normal = new Vector2(-axis.Y, axis.X) / (Cross(axis, offset) >= 0 ? Length(axis) : -Length(axis));
            float gap = Dot(offset, normal) - reach;
            if (gap > 0 && Dot(v, normal) >= 0) return float.PositiveInfinity;
            float sideTime = gap > 0 ? gap / -Dot(v, normal) : 0, along = Dot(offset + v * sideTime, axis) / Dot(axis, axis);
            if (along >= 0 && along <= 1) return sideTime;
            if (along > 1) offset = p - b; // It passes the flat side, so only that round end is left.
        }
        float closing = -Dot(offset, v), discriminant = Dot(v, v) * reach * reach - Cross(offset, v) * Cross(offset, v);
        if (closing <= 0 || discriminant <= 0) return float.PositiveInfinity;
        float time = Math.Max(0, (Dot(offset, offset) - reach * reach) / (closing + (float)Math.Sqrt(discriminant)));
        normal = (offset + v * time) / Length(offset + v * time);
        return time;
    }

    /// <summary>Flies a ball for dt seconds, through every bounce on the way, and returns how many there were. It adds each to hits.</summary>
    public static int Advance(ref Vector2 position, ref Vector2 velocity, float radius, float dt, Capsule[] obstacles, List<Hit> hits = null) {
        for (int bounces = 0; bounces < MaxBounces; bounces++) {
            float first = float.PositiveInfinity;
            Hit hit = default(Hit);
            for (int index = 0; index < obstacles.Length; index++) {
                Capsule it = obstacles[index];
                Vector2 normal;
                float time = TimeOfImpact(position, velocity, radius + it.Radius, it.A, it.B, out normal);
                // Only an approach is a contact, so the wall just left needs no nudge, and a corner's other wall is not skipped.
                if (time < first && Dot(velocity, normal) < -Graze * Length(velocity)) { first = time; hit.Index = index; hit.Normal = normal; }
            }
            position += velocity * Math.Min(first, dt);
            if (first > dt) return bounces;
            velocity -= hit.Normal * (2 * Dot(velocity, hit.Normal));
            hit.Position = position;
            hits?.Add(hit);
            dt -= first;
        }
        return MaxBounces;
    }
}
