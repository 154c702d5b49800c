// Stand-ins for what GLSL 1.40 removed. A shader gets only the lines that it needs.

in vec4 compat_Vertex;
in vec3 compat_Normal;
in vec4 compat_Color;
in vec4 compat_SecondaryColor;
in float compat_FogCoord;
in vec4 compat_MultiTexCoord0;
in vec4 compat_MultiTexCoord1;
in vec4 compat_MultiTexCoord2;
in vec4 compat_MultiTexCoord3;
in vec4 compat_MultiTexCoord4;
in vec4 compat_MultiTexCoord5;
in vec4 compat_MultiTexCoord6;
in vec4 compat_MultiTexCoord7;

varying vec4 compat_FrontColor;
varying vec4 compat_BackColor;
varying vec4 compat_TexCoord[8];
varying float compat_FogFragCoord;
out highp vec4 compat_FragColor;
out highp vec4 compat_FragData[8];

uniform mat4 compat_ModelViewMatrix;
uniform mat4 compat_ModelViewMatrixInverse;
uniform mat4 compat_ModelViewMatrixTranspose;
uniform mat4 compat_ModelViewMatrixInverseTranspose;
uniform mat4 compat_ProjectionMatrix;
uniform mat4 compat_ProjectionMatrixInverse;
uniform mat4 compat_ProjectionMatrixTranspose;
uniform mat4 compat_ProjectionMatrixInverseTranspose;
uniform mat4 compat_ModelViewProjectionMatrix;
uniform mat4 compat_ModelViewProjectionMatrixInverse;
uniform mat4 compat_ModelViewProjectionMatrixTranspose;
uniform mat4 compat_ModelViewProjectionMatrixInverseTranspose;
uniform mat4 compat_TextureMatrix[8];
uniform mat3 compat_NormalMatrix;
uniform struct { float near, far, diff; } compat_DepthRange;
uniform struct { vec4 color; float density, start, end, scale; } compat_Fog;
uniform struct { vec4 emission, ambient, diffuse, specular; float shininess; } compat_FrontMaterial;
uniform struct { vec4 ambient, diffuse, specular, position, halfVector; } compat_LightSource[8];
uniform struct { vec4 sceneColor; } compat_FrontLightModelProduct;

#define compat_ftransform() (compat_ModelViewProjectionMatrix * compat_Vertex)
#define compat_shadow(s, p) vec4(texture(s, p))
#define compat_shadowProj(s, p) vec4(textureProj(s, p))
#define compat_shadowLod(s, p, lod) vec4(textureLod(s, p, lod))
#define compat_shadowProjLod(s, p, lod) vec4(textureProjLod(s, p, lod))
#define compat_shadowOffset(s, p, offset) vec4(textureOffset(s, p, offset))
