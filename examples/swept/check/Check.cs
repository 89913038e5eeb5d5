// carom vectors --format csv > vectors.csv && mcs -r:System.Numerics Check.cs ../Swept.cs && mono Check.exe vectors.csv
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;

static class Check {
    const float Tolerance = 1e-3f;

    static float Number(string text) => float.Parse(text, CultureInfo.InvariantCulture);
    static bool Near(Vector2 got, Vector2 wanted) => Vector2.Distance(got, wanted) <= Tolerance * (1 + wanted.Length());

    static Capsule Obstacle(string text) {
        float[] n = text.Split(' ').Select(Number).ToArray();
        return new Capsule { A = new Vector2(n[0], n[1]), B = new Vector2(n[2], n[3]), Radius = n[4] };
    }

    static bool Passes(string row) {
        string[] cells = row.Split(',');
        float[] n = cells.Skip(1).Take(11).Select(Number).ToArray();
        Vector2 position = new Vector2(n[0], n[1]), velocity = new Vector2(n[2], n[3]);
        List<Hit> hits = new List<Hit>();
        int bounces = Swept.Advance(ref position, ref velocity, n[4], n[5], cells[12].Split(';').Select(Obstacle).ToArray(), hits);
        bool passes = Near(position, new Vector2(n[6], n[7])) && Near(velocity, new Vector2(n[8], n[9])) && hits.Count == n[10];
        if (!passes) Console.WriteLine($"{cells[0]}: got {position} {velocity} after {bounces} bounces");
        return passes;
    }

    static int Main(string[] args) {
        string[] rows = File.ReadAllLines(args[0]).Skip(1).ToArray();
        int passed = rows.Count(Passes);
        Console.WriteLine($"{passed} of {rows.Length} vectors pass");
        return passed == rows.Length ? 0 : 1;
    }
}
